#pragma once

// Hints, as edits of a transcription whose notes are linked.

#include "earscore/editing.h"
#include "editing/infer_undecided.h"

namespace earscore {

/// A transcription that has no beats is counted if the hints bear on that. With `bars`, it must be complete.
Counting apply_hints(Transcription& transcription, const Hints& hints, const Models& models);

void forget_hint(Transcription& transcription, const ForgetHint& edit, const Models& models);

}  // namespace earscore
