#pragma once

#include "earscore/transcription.h"
#include "musicxml/printed_score.h"

namespace earscore {

/// A score as the transcription of an exact performance, in which everything that it says is decided. Its repeats are
/// written out, to be found again; its clefs, beams and layout are not kept. Throws `Error` if it has no notes.
Transcription transcription_of(const PrintedScore& printed);

}  // namespace earscore
