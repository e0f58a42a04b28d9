#pragma once

#include "earscore/transcription.h"

namespace earscore {

/// Gives a transcription other beats. Notes outside the stretch in which the beats differ are written as before. Within
/// it, rhythms are left undecided, and those that are locked go to the same place on the new beats.
void replace_grid(Transcription& transcription, BeatGrid grid);

}  // namespace earscore
