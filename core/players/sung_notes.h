#pragma once

#include <span>
#include <vector>

#include "earscore/hearing.h"
#include "players/player_evidence.h"

namespace earscore {

/// The lead singer's notes, one at a time, at the pitches that were meant: a singer who is flat, or who drifts, is
/// followed.
std::vector<Note> sung_notes(std::span<const SungFrame> frames, const HearingOptions& options = {});

}  // namespace earscore
