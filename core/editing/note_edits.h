#pragma once

// Edits of the notes of a complete transcription. Each leaves undecided what has to be inferred again.

#include "earscore/editing.h"

namespace earscore {

void make_edit(Transcription& transcription, const AddNote& edit);
void make_edit(Transcription& transcription, const AddThird& edit);
void make_edit(Transcription& transcription, const DeleteNotes& edit);
void make_edit(Transcription& transcription, const MoveNotes& edit);
void make_edit(Transcription& transcription, const SetHand& edit);
void make_edit(Transcription& transcription, const SetVoice& edit);
void make_edit(Transcription& transcription, const SetValue& edit);
void make_edit(Transcription& transcription, const SetSpelling& edit);
void make_edit(Transcription& transcription, const ToggleMelody& edit);
void make_edit(Transcription& transcription, const ToggleSpanner& edit);

}  // namespace earscore
