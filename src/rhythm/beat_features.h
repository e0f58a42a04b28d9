#pragma once

// The beat network's input: a row a chord. Only intervals are given, so transposing a piece hardly changes it.

#include <optional>
#include <span>
#include <vector>

#include "earscore/metre.h"
#include "music/table.h"
#include "rhythm/chords.h"

namespace earscore {

/// What the network is told about the reading that is wanted at one chord.
struct BeatCue {
    std::optional<Seconds> period;  ///< a rough beat length, which picks the metrical level
    std::optional<TimeSignature> signature;
};

Table beat_features(const Performance& performance, const std::vector<Chord>& chords);

/// Writes a cue into one row of the features, in place of the one before.
void set_cue(std::span<float> features, const BeatCue& cue);

}  // namespace earscore
