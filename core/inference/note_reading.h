#pragma once

// The note network's view of a performance: a posterior for each thing that is decided about a note.

#include <vector>

#include "earscore/hints.h"
#include "earscore/models.h"
#include "earscore/transcription.h"
#include "inference/vocabulary.h"
#include "model/chords.h"
#include "numeric/table.h"

namespace earscore {

struct NoteReading {
    /// `grid` may be empty.
    NoteReading(const Performance& performance, const BeatGrid& grid, const Models& models);

    std::span<const float> of(int note, Classes head) const { return head.of(heads[note]); }

    std::vector<Chord> chords;
    Table heads;  ///< a row for each note of the performance, in its order
};

}  // namespace earscore
