#pragma once

#include "earscore/transcription.h"

namespace earscore {

/// The transcription with only the notes that bear on some bars: those near them, those of the spanners that reach
/// there, and each part's nearest on either side, which carry its dynamic and its pedal marks.
Transcription notes_round(Transcription piece, const std::vector<BarSpan>& spans, int first, int last);

}  // namespace earscore
