#pragma once

#include "earscore/transcription.h"

namespace earscore {

/// The tune alone, as one line on one staff of the first part: each note lasts up to the next, unless a real rest
/// follows.
Transcription tune_of(const Transcription& transcription);

/// Moves all notes by octaves, so that their middle lies within a seventh of a pitch.
void centre_on(int pitch, Transcription& tune);

}  // namespace earscore
