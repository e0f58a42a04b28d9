#pragma once

#include <vector>

#include "earscore/hints.h"
#include "earscore/models.h"
#include "earscore/transcription.h"
#include "model/chords.h"
#include "numeric/table.h"

namespace earscore {

/// The beat network's count of one movement.
struct BeatTracking {
    BeatGrid grid;
    /// A row a beat (see metre/metre_votes.h); none if the hints have settled the bars.
    std::optional<Table> votes;
    std::vector<Reading> readings;  ///< the likeliest first
    Table doubt_features;           ///< a row a beat (see metre/doubt.h); empty for a single chord
};

BeatTracking find_beats(const Performance& performance, const Models& models, const Hints& hints);

std::vector<Seconds> beat_times(const BeatGrid& grid);

}  // namespace earscore
