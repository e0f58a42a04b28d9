#pragma once

// Notes as the pitches that sound at each moment.

#include <bitset>
#include <span>
#include <vector>

#include "earscore/performance.h"

namespace earscore {

inline constexpr Seconds roll_step = 0.01;

/// Row n is at n * roll_step.
using Roll = std::vector<std::bitset<128>>;

Roll roll_of(std::span<const Note> notes);

}  // namespace earscore
