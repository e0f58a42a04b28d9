#pragma once

// Voices, clefs, dynamics and the like are each found by a pass over the whole piece, in which one note can tip a
// choice far away. So they are kept in the transcription, and an edit has only its own bars marked again.

#include "earscore/transcription.h"

namespace earscore {

/// Whether `decide_markings` has anything to do.
bool lacks_markings(const Transcription& transcription);

/// Decides the voices, fermatas and marks that a complete transcription's notes leave undecided, and the clefs and
/// chords where a voice is.
void decide_markings(Transcription& transcription);

}  // namespace earscore
