#pragma once

// Edits of who plays what. Each leaves undecided what has to be inferred again.

#include "earscore/editing.h"

namespace earscore {

void make_edit(Transcription& transcription, const SetInstrument& edit);
void make_edit(Transcription& transcription, const MoveToPart& edit);

}  // namespace earscore
