#pragma once

// The note network's input: a row a note, in reading order. Velocity is left out, so it cannot sway any decision.

#include <vector>

#include "earscore/metre.h"
#include "music/table.h"
#include "rhythm/chords.h"

namespace earscore {

/// Without a grid, only the heads for hand, key and spelling mean anything. Bar lines are not used.
Table note_features(const Performance& performance, const std::vector<Chord>& chords, const BeatGrid* grid);

}  // namespace earscore
