#pragma once

#include <algorithm>
#include <iterator>

namespace earscore {

/// The index of the first greatest element.
int argmax(const auto& values) {
    return static_cast<int>(std::distance(std::begin(values), std::ranges::max_element(values)));
}

/// A container's size, for index arithmetic that may go below zero.
int count(const auto& values) { return static_cast<int>(std::size(values)); }

/// The remainder that is never negative.
constexpr int modulo(int value, int modulus) { return (value % modulus + modulus) % modulus; }

}  // namespace earscore
