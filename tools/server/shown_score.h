#pragma once

#include <memory>

#include "earscore/score.h"

namespace earscore {

/// A transcription's score as the page shows it: a bar for each one played, with ids on its note heads in place of
/// indices.
struct ShownScore {
    Score score;
    /// The bars, from the first up to the last, outside which it is the same as the one that it was made from.
    std::pair<int, int> changed;
};

ShownScore show_score(const Transcription& piece);

/// The same, given the score of the piece before some edits. If those were of notes, only their bars are written again.
ShownScore show_score(const Transcription& piece, const Transcription& before, const Score& shown_before);

}  // namespace earscore
