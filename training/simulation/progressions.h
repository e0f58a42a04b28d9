#pragma once

#include "simulation/chord_examples.h"

namespace earscore {

/// Some bars of chords that follow one another as in folk songs, blues or jazz, under a tune with passing notes, and
/// played in one of the left hands that pop arrangements lack: waltz, Alberti, stride, shells or a walking bass.
HarmonisedPiece invent_progression(std::uint64_t seed);

}  // namespace earscore
