#pragma once

#include "rhythm/beat_tracking.h"
#include "rhythm/note_reading.h"

namespace earscore {

/// Has the note network read the performance on the tracked beats. Unless the hints have settled the bars, they are
/// then drawn again by the votes of both networks, for the note network sees the harmony beat by beat.
NoteReading read_bars(const Performance& performance, BeatTracking& tracking, const Models& models);

}  // namespace earscore
