#pragma once

// Music typed into a sequencer often starts on the first tick even if it starts with a pickup. Then every one of the
// file's bar lines is early by the same amount.

#include "inference/note_reading.h"

namespace earscore {

/// Moves a file's bar lines to where the music has them, if its stresses and the note network agree on another place.
/// For a pickup that is a part of a beat, the beats move too. Returns the reading of the notes on the resulting beats.
NoteReading uncover_pickup(BeatGrid& grid, const Performance& performance, const Models& models);

}  // namespace earscore
