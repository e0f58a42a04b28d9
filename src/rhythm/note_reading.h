#pragma once

// The note network's view of a performance, and the decoders that make decisions of it.

#include <vector>

#include "earscore/hints.h"
#include "earscore/models.h"
#include "earscore/transcription.h"
#include "music/table.h"
#include "rhythm/chords.h"
#include "rhythm/vocabulary.h"

namespace earscore {

struct NoteReading {
    /// `grid` may be empty.
    NoteReading(const Performance& performance, const BeatGrid& grid, const Models& models);

    std::span<const float> of(int note, Classes head) const { return head.of(heads[note]); }

    std::vector<Chord> chords;
    Table heads;  ///< a row for each note of the performance, in its order
};

std::vector<Hand> decide_hands(const Performance& performance, const NoteReading& reading);
std::vector<KeyChange> decide_keys(const Performance& performance, const BeatGrid& grid, const NoteReading& reading);
std::vector<int> decide_spellings(const Performance& performance, const std::vector<KeyChange>& keys,
                                  const NoteReading& reading);
std::vector<NoteRhythm> decide_rhythms(const Performance& performance, const BeatGrid& grid,
                                       const std::vector<Hand>& hands, const NoteReading& reading, const Hints& hints);

/// The note network's votes on the bars: see rhythm/metre_votes.h.
Table metre_votes(const Performance& performance, const BeatGrid& grid, const NoteReading& reading);

}  // namespace earscore
