#pragma once

#include <vector>

#include "earscore/metre.h"
#include "model/chords.h"

namespace earscore {

/// Whether the chords that are alone between two beats come late, at any ratio from 3:2 to 3:1, with hardly any even
/// eighths or whole triplets beside them.
bool sounds_swung(const std::vector<Chord>& chords, const BeatGrid& grid);

}  // namespace earscore
