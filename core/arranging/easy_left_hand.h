#pragma once

#include "earscore/transcription.h"

namespace earscore {

/// Adds to a piano's tune a left hand of held triads, in close position and within a sixth, that move as little as they
/// can and change at most twice a bar. `bars` are those of the piece, and the chords begin at `start`.
void add_easy_left_hand(Transcription& tune, const std::vector<BarSpan>& bars, Fraction start, NoteId first_id);

}  // namespace earscore
