#pragma once

// A take may hold several pieces or movements. After a long silence, metre, tempo and key start afresh.

#include <vector>

#include "earscore/metre.h"

namespace earscore {

/// The index of each movement's first note, from 0, and then the number of notes.
std::vector<int> movement_bounds(const std::vector<Note>& notes);

/// The movements, in order. The performance holds a note.
std::vector<Performance> split_movements(const Performance& performance);

/// Completes the last bar of `grid` and the first bar of `next`, which begins later, and appends it. The silence
/// between them falls into one beat.
void append_movement(BeatGrid& grid, BeatGrid next);

}  // namespace earscore
