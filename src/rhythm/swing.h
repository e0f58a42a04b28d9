#pragma once

#include "earscore/transcription.h"

namespace earscore {

/// Sets `swing` if most notes between the beats come late in a long-short pair, and then writes as even eighths the
/// pairs that were quantised as triplets.
void find_swing(Transcription& transcription);

}  // namespace earscore
