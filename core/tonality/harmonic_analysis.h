#pragma once

#include "earscore/transcription.h"

namespace earscore {

/// The chords of a complete transcription, beat by beat. Those outside the `open` bars stay, as do those that are
/// locked.
std::vector<ChordChange> decide_chords(const Transcription& transcription, const std::vector<BarSpan>& bars,
                                       const std::vector<bool>& open);

}  // namespace earscore
