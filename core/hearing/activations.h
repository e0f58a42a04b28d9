#pragma once

// The hearing network's output, and the targets that teach it: a row a frame, with each head's 88 keys in turn.

#include <algorithm>
#include <cmath>

#include "earscore/performance.h"
#include "numeric/table.h"

namespace earscore {

enum class Head {
    onset,     ///< peaks at the attack, falling to zero `onset_reach` frames away
    held,      ///< the key is down
    sounding,  ///< the key or the pedal holds the note
    velocity,  ///< see `velocity_activation`
    pedal,     ///< one column, not one a key
};

inline constexpr int activation_width = 4 * piano_keys + 1;
inline constexpr double onset_reach = 2;
/// A student network's slowest layers see one frame in so many, so the pieces of a sound must begin so many frames
/// apart.
inline constexpr int frame_grid = 4;

constexpr int column(Head head, int key) { return static_cast<int>(head) * piano_keys + key; }

/// Where a triangle through three values peaks, in frames from the middle one.
inline double peak_shift(float before, float at, float after) {
    return (after - before) / (2 * (at - std::min(before, after)));
}

/// The chance that a peak of the onset head is a true note, from the sum of its three frames. It is a logistic fit on
/// the validation recordings.
inline double attack_confidence(double strength) { return 1 / (1 + std::exp(4.0 - 4.5 * strength)); }

/// The network hears a note relative to the filter bank's level, so that is how it gives the velocity.
/// `relative_level` is that level over the level of a loud passage; amplitude goes with velocity squared.
inline double velocity_activation(double velocity, double relative_level) {
    return std::log(velocity / 64) - std::log(relative_level) / 2;
}

inline double velocity_from_activation(double activation, double relative_level) {
    return 64 * std::exp(activation) * std::sqrt(relative_level);
}

}  // namespace earscore
