#pragma once

// The beat network's input: a row a chord. Only intervals are given, so transposing a piece hardly changes it.

#include <limits>
#include <optional>
#include <vector>

#include "earscore/metre.h"
#include "model/chords.h"
#include "numeric/table.h"

namespace earscore {

/// What the network is told about the reading that is wanted at one chord.
struct BeatConditioning {
    std::optional<Seconds> period;  ///< a rough beat length, which picks the metrical level
    std::optional<TimeSignature> signature;
    bool is_overall = false;  ///< the period is that of most of the piece, so a section may have another
};

/// There are rows for the chords from `from` up to `to`.
Table beat_features(const Performance& performance, const std::vector<Chord>& chords, int from = 0,
                    int to = std::numeric_limits<int>::max());

/// Writes a conditioning into the rows from `from` up to `to`, in place of the one before.
void set_conditioning(Table& features, int from, int to, const BeatConditioning& conditioning);

}  // namespace earscore
