#pragma once

#include <cmath>
#include <cstdint>
#include <random>

#include "numeric/indices.h"

namespace earscore {

/// The seeded draws that synthesis makes.
class Random {
public:
    explicit Random(std::uint64_t seed) : engine_(seed) {}

    double uniform(double low, double high) {
        return low + (high - low) * static_cast<double>(engine_() >> 11U) * 0x1p-53;
    }
    double log_uniform(double low, double high) { return std::exp(uniform(std::log(low), std::log(high))); }
    double normal(double deviation) { return deviation * normal_(engine_); }
    /// Both ends are included.
    int between(int low, int high) { return std::uniform_int_distribution(low, high)(engine_); }
    bool chance(double probability) { return uniform(0, 1) < probability; }
    const auto& pick(const auto& choices) { return choices[between(0, count(choices) - 1)]; }

private:
    std::mt19937_64 engine_;
    std::normal_distribution<double> normal_;
};

/// Noise that remembers its past for about `memory` steps.
class Drift {
public:
    Drift(double deviation, double memory, Random& random)
        : deviation_(deviation), keep_(std::exp(-1 / memory)), value_(random.normal(deviation)) {}
    double next(Random& random) {
        return value_ = keep_ * value_ + random.normal(deviation_ * std::sqrt(1 - keep_ * keep_));
    }

private:
    double deviation_, keep_, value_;
};

}  // namespace earscore
