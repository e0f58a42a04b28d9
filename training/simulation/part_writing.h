#pragma once

// Invented chamber music, which only has to sound like several players who listen to each other.

#include <span>
#include <vector>

#include "earscore/performance.h"
#include "numeric/random.h"

namespace earscore {

struct PitchRange {
    int lowest = 0;
    int highest = 0;
};

/// A line in each range, over one random progression and on one pulse.
std::vector<std::vector<Note>> write_lines(std::span<const PitchRange> ranges, Seconds length, Random& random);

}  // namespace earscore
