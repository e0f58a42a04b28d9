#pragma once

// Swing: pairs of eighths that are played long and short, and written even.

#include <vector>

#include "earscore/transcription.h"
#include "model/chords.h"

namespace earscore {

/// Sets `swing`, and writes as even eighths the long-short pairs, whether they were quantised as triplets or as dotted.
void write_as_swing(Transcription& transcription);

}  // namespace earscore
