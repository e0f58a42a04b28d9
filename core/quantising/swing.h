#pragma once

// Swing: pairs of eighths that are played long and short, and written even.

#include "earscore/transcription.h"

namespace earscore {

/// Where the music swings, writes as even eighths the long-short pairs whose rhythm is still undecided, whether they
/// were quantised as triplets or as dotted.
void even_out_swing(Transcription& transcription);

}  // namespace earscore
