#pragma once

#include <vector>

#include "earscore/performance.h"

namespace earscore {

/// No key can be struck again so soon, so two notes of one pitch that are nearer are two voices in unison.
inline constexpr Seconds unison_gap = 0.06;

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
