#pragma once

// What an edit leaves to be inferred again. That is as little as may be, and never reaches further than a bar from the
// notes that were edited. Each played note has its written one.

#include "earscore/transcription.h"

namespace earscore {

/// The fields that a new count bears on.
inline constexpr NoteFields rhythm_fields{NoteField::role, NoteField::onset, NoteField::value, NoteField::voice,
                                          NoteField::fermata};

/// The voices of the bars in which these notes stand, or stood, on their staves.
void reopen_voices(Transcription& transcription, const std::vector<WrittenNote>& notes);

/// After notes have left their places: the beats in which nothing else is struck with them, and the values that reach
/// those.
void reopen_after_leaving(Transcription& transcription, const std::vector<WrittenNote>& gone);

/// After the notes with these indices have come to a staff or a time. One whose onset is undecided joins the chord that
/// it was played with; if there is none, its beat is reopened.
void reopen_after_arrival(Transcription& transcription, const std::vector<int>& indices);

/// Reopens the rhythms that cannot be written. Returns false if their locks stood in the way, and had to go.
bool reopen_unwritable(Transcription& transcription);

}  // namespace earscore
