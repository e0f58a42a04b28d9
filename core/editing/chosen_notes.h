#pragma once

// The notes that an edit names.

#include "earscore/editing.h"

namespace earscore {

/// In order, and each once. Throws `Error` if there are none, or one is not there.
std::vector<int> indices_of(const Transcription& transcription, const NoteIdList& ids);

/// The same, with the unwritten strokes of their trills and mordents.
std::vector<int> with_strokes(const Transcription& transcription, NoteIdList ids);

/// After they have been edited. Throws `Error` if rhythms that the user has set stand in each other's way.
void check_can_be_written(Transcription& transcription);

}  // namespace earscore
