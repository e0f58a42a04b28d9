#pragma once

#include <filesystem>

#include "earscore/transcribe.h"
#include "players/player_evidence.h"

namespace earscore {

struct HeardPlayers {
    Transcription transcription;         ///< not complete
    std::optional<PlayerEvidence> band;  ///< of a song or a band, whose beats and chords are heard in the sound
    Seconds start = 0;                   ///< of that evidence
};

/// `hear_file`, and then who plays what. A piano is known from a few excerpts; anything else is read a second time.
HeardPlayers hear_players(const std::filesystem::path& path, const Models& models, const TranscribeOptions& options);

/// `complete`, with a band's beats and chords.
Transcription complete_heard(HeardPlayers heard, const Models& models, Hints hints);

/// What the players network hears in a recording, and in these notes of it.
PlayerEvidence gather_evidence(const std::filesystem::path& path, std::span<const Note> notes, const Models& models,
                               const TranscribeOptions& options);

}  // namespace earscore
