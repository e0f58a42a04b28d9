#pragma once

#include <vector>

#include "earscore/performance.h"

namespace earscore {

/// Notes struck together, as the ear groups them.
struct Chord {
    Seconds time = 0;
    std::vector<int> notes;  ///< indices into the performance, from the lowest pitch up
};

std::vector<Chord> find_chords(const std::vector<Note>& notes);

/// From each chord to the next.
std::vector<Seconds> chord_lengths(const std::vector<Chord>& chords);

/// The order in which the note network reads: chord by chord, each from the bottom up.
std::vector<int> reading_order(const std::vector<Chord>& chords);

}  // namespace earscore
