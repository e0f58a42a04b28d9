#pragma once

// A passage that a score writes out twice fits the recording equally well in both places. Which of them a coarse path
// prefers is chance, so it may hop from one to the other and back, though the player went straight on.

#include <vector>

#include "earscore/performance.h"

namespace earscore {

/// A run of a path's rows, from `from` up to `to`, in which it does not jump.
struct Leg {
    int from = 0;
    int to = 0;
};

std::vector<Leg> legs_of(const std::vector<int>& columns);

/// Moves each leg to where it joins its neighbour, if the score has the same notes there. A column is `column_length`
/// of the score's own seconds.
void undo_needless_jumps(std::vector<int>& columns, const std::vector<Note>& score, Seconds column_length);

}  // namespace earscore
