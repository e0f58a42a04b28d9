#pragma once

#include <optional>

#include "earscore/transcribe.h"

namespace earscore {

/// The beats of a MIDI file that its notes lie on.
struct ClaimedGrid {
    BeatGrid grid;
    bool states_pickup = false;    ///< so somebody has placed its bar lines
    bool may_hide_pickup = false;  ///< nothing shows that anybody has: it starts on one, or is in plain 4/4
};

/// `complete`, given such beats. They are kept if their bars fit the music.
Transcription complete(Transcription transcription, const std::optional<ClaimedGrid>& claimed, const Models& models,
                       const Hints& hints);

}  // namespace earscore
