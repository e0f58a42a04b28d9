#pragma once

#include <span>
#include <vector>

namespace earscore {

/// Mono samples at the hearing rate.
using Sound = std::vector<float>;

double rms(std::span<const float> sound);

/// Adds `extra`, scaled to the given RMS.
void mix_in(Sound& sound, std::span<const float> extra, double level);

/// Cubic interpolation: `out` is `source` from the sample `start` on, `speed` times as fast.
void resample(const Sound& source, double start, double speed, Sound& out);

}  // namespace earscore
