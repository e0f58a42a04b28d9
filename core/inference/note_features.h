#pragma once

// The note network's input: a row a note, in reading order.

#include <limits>
#include <vector>

#include "earscore/metre.h"
#include "model/chords.h"
#include "numeric/table.h"

namespace earscore {

/// Without a grid, only the heads for hand, key and spelling mean anything. Bar lines are not used.
/// There are rows for the chords from `from` up to `to`.
Table note_features(const Performance& performance, const std::vector<Chord>& chords, const BeatGrid* grid,
                    int from = 0, int to = std::numeric_limits<int>::max());

}  // namespace earscore
