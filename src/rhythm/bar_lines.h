#pragma once

#include "rhythm/beat_tracking.h"
#include "rhythm/note_reading.h"

namespace earscore {

struct MetreReading {
    BeatTracking tracking;
    NoteReading notes;  ///< on the grid of `tracking`
};

/// The beat network lays the beats; then it and the note network, which sees the harmony beat by beat, draw the bars.
MetreReading read_metre(const Performance& performance, const Models& models, const Hints& hints);

}  // namespace earscore
