#pragma once

#include <vector>

#include "earscore/hints.h"
#include "earscore/models.h"
#include "earscore/transcription.h"
#include "music/table.h"
#include "rhythm/chords.h"

namespace earscore {

struct BeatTracking {
    BeatGrid grid;
    /// The beat network's, a row a beat (see rhythm/metre_votes.h); none if the hints have settled the bars.
    std::optional<Table> votes;
    bool has_hinted_signature = false;  ///< then the votes decide only where its bars begin
    std::vector<Reading> readings;      ///< the likeliest first
    std::vector<int> doubtful_beats;
};

BeatTracking find_beats(const Performance& performance, const std::vector<Chord>& chords, const Models& models,
                        const Hints& hints);

std::vector<Seconds> beat_times(const BeatGrid& grid);

}  // namespace earscore
