#pragma once

#include <functional>
#include <span>

#include "earscore/performance.h"

namespace earscore {

/// Plays a score from time 0, at the hearing rate, a few seconds at a time. Keyboards and plucked strings get one
/// invented instrument, and all else another. `tuning` is in cents.
void sound_score(const Performance& performance, Seconds length, double tuning,
                 const std::function<void(std::span<const float> samples)>& sink);

}  // namespace earscore
