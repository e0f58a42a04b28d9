#pragma once

#include "earscore/transcription.h"

namespace earscore {

struct SavedNote {
    Note played;
    WrittenNote written;
};

/// Locks the fields of notes that differ from those of their `origins`, and reopens what depends on them. A note
/// without an origin has been added, and a saved one that is nobody's has been deleted.
void compare_notes(Transcription& transcription, const std::vector<const SavedNote*>& origins,
                   const std::vector<SavedNote>& saved, const BeatGrid& saved_beats);

}  // namespace earscore
