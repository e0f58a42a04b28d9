#pragma once

#include <cmath>

namespace earscore {

/// Silence in place of a sample that is no number, or so large that its square would overflow a sum.
inline float silence_if_wild(float sample) {
    constexpr float wildest = 1e12F;
    return std::abs(sample) < wildest ? sample : 0;
}

}  // namespace earscore
