#pragma once

#include "earscore/notation_options.h"
#include "earscore/transcription.h"

namespace earscore {

/// So many semitones, spelled so that the key that the piece begins in gets the fewest sharps or flats.
Transposition plainest_interval(const Transcription& transcription, int semitones);

/// Moves the notes, keys and chords. A section that would get more than seven sharps or flats
/// is written enharmonically. Throws `Error` if a note would leave MIDI's range.
void transpose(Transcription& transcription, Transposition interval);

}  // namespace earscore
