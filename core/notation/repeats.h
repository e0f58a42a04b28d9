#pragma once

#include "earscore/score.h"

namespace earscore {

/// Writes each of the transcription's repeats once, between repeat signs. From the first bar in which the two playings
/// differ, they become a first and a second ending; if that is over half of them, both are written out. The bars keep
/// the numbers that they have as played.
void fold_repeats(Score& score, const Transcription& transcription);

}  // namespace earscore
