#pragma once

// Decides what is playing, and makes the performance that suits it.

#include <optional>
#include <span>

#include "earscore/hearing.h"
#include "players/player_evidence.h"

namespace earscore {

/// Whether excerpts leave no doubt that a recording is of a piano, with no one talking.
bool is_plainly_a_piano(const PlayerEvidence& excerpts);

struct Casting {
    Lineup lineup = Lineup::piano;
    Performance performance;                  ///< a singer has the first part
    std::optional<Seconds> end_of_tuning_up;  ///< if the notes before some time were left out as that
};

/// `heard` has the hearing network's notes, for which the evidence was gathered. `instruments` are General MIDI
/// programs; if there are none, they are found. A piano keeps its notes, but for those that are only talk.
Casting cast_players(const Performance& heard, const PlayerEvidence& evidence, std::span<const int> instruments,
                     const HearingOptions& options);

}  // namespace earscore
