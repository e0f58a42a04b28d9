#pragma once

#include <optional>

#include "inference/note_reading.h"

namespace earscore {

/// What counting a whole piece leaves for the inference that follows.
struct Counting {
    std::optional<NoteReading> reading;  ///< of all the notes, on the new beats
    std::optional<Fraction> pickup;
    bool beats_may_settle = false;  ///< they were found by ear, and may move to the notes that are written on them
};

/// Completes a transcription that has beats and linked notes. The note network reads only the stretches round what is
/// undecided.
void infer_undecided(Transcription& transcription, const Models& models, const Counting& counting = {});

}  // namespace earscore
