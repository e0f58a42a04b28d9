#pragma once

// Tells pieces apart by their notes: to pair performances with scores, and to keep held-out music out of training.

#include <cstdint>
#include <vector>

#include "earscore/performance.h"

namespace earscore {

/// A hash of each run of twelve pitches, in any key, of the chords' top notes and of the tune above all that is held.
/// Scales and runs of few pitches, which any piece may have, are left out. Sorted, and each only once.
std::vector<std::uint64_t> fingerprints(const Performance& performance);

}  // namespace earscore
