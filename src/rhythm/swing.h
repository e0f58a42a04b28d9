#pragma once

// Swing: pairs of eighths that are played long and short, and written even.

#include <vector>

#include "earscore/transcription.h"
#include "rhythm/chords.h"

namespace earscore {

/// Whether the chords that are alone between two beats come late, at any ratio from 3:2 to 3:1, with hardly any even
/// eighths or whole triplets beside them.
bool sounds_swung(const std::vector<Chord>& chords, const BeatGrid& grid);

/// Sets `swing`, and writes as even eighths the long-short pairs, whether they were quantised as triplets or as dotted.
void write_as_swing(Transcription& transcription);

}  // namespace earscore
