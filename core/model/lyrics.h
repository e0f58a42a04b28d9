#pragma once

#include "earscore/transcription.h"

namespace earscore {

/// The part whose notes begin with the most syllables, and of those the one with the fewest other notes.
std::optional<int> singing_part(const Transcription& transcription);

/// The index of the highest principal note of a part that is struck with a syllable, if any is.
std::optional<int> note_under(const Syllable& syllable, const Transcription& transcription, int part);

}  // namespace earscore
