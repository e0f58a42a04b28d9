#pragma once

// What the melody network reads and says. It knows nothing of beats, keys or hands, so correcting those cannot move
// the tune.

#include "model/chords.h"
#include "numeric/table.h"

namespace earscore {

/// The network gives each note a probability of each.
enum class Prominence {
    accompaniment,
    tune,
    interlude,  ///< it leads while a song's singer rests for some bars
};
inline constexpr int prominences = 3;

/// A row for each note, in `reading_order`. Loudness is only ever compared with that of other notes.
Table melody_features(const Performance& performance, const std::vector<Chord>& chords);

/// Only so many of those rows from `first` on, or as many as there are.
Table melody_features(const Performance& performance, const std::vector<Chord>& chords, int first, int rows);

}  // namespace earscore
