#pragma once

#include <algorithm>
#include <cmath>
#include <iterator>
#include <vector>

namespace earscore {

/// The value that a `share` of the others lie below. `values` is not empty.
inline double quantile(std::vector<double> values, double share) {
    const auto nth = values.begin() + std::lround(share * static_cast<double>(values.size() - 1));
    std::nth_element(values.begin(), nth, values.end());
    return *nth;
}

inline double median(std::vector<double> values) { return quantile(std::move(values), 0.5); }

/// The index of the first greatest element.
int argmax(const auto& values) {
    return static_cast<int>(std::distance(std::begin(values), std::ranges::max_element(values)));
}

/// A container's size, for index arithmetic that may go below zero.
int count(const auto& values) { return static_cast<int>(std::size(values)); }

inline int nearest(double value) { return static_cast<int>(std::lround(value)); }

/// The remainder that is never negative.
constexpr int modulo(int value, int modulus) { return (value % modulus + modulus) % modulus; }

}  // namespace earscore
