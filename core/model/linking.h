#pragma once

#include "earscore/transcription.h"

namespace earscore {

/// Gives an id to each note that has none, or has an earlier one's.
void give_ids(std::vector<Note>& notes, NoteId least = 0);

/// Puts the played notes in order, and gives each its written note, in the same order. What an added, changed or
/// removed note bears on is left undecided.
void link_notes(Transcription& transcription);

}  // namespace earscore
