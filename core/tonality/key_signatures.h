#pragma once

// Fits the keys that were heard to the page, by the accidentals that each signature would need.

#include "earscore/transcription.h"

namespace earscore {

/// The signature with a sharp or flat more, if that one would hardly ever be cancelled and this one nearly always.
int fifths_that_fit(const std::vector<Note>& notes, Seconds from, Seconds to, int fifths);

/// Moves each change to a bar line. Of two that meet there, the later one stands.
std::vector<KeyChange> at_bar_lines(const std::vector<KeyChange>& changes, const BeatGrid& grid,
                                    const std::vector<Note>& notes);

}  // namespace earscore
