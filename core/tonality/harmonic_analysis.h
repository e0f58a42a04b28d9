#pragma once

#include "earscore/transcription.h"
#include "model/harmony.h"

namespace earscore {

/// The chords of a complete transcription, beat by beat. Those outside the `open` bars stay, as do those that are
/// locked.
std::vector<ChordChange> decide_chords(const Transcription& transcription, const std::vector<BarSpan>& bars,
                                       const std::vector<bool>& open);

/// The spelling of a chord's root, which is a pitch class.
/// Major chords lean to the flat side of the key, and diminished ones, which lead upwards, to the sharp side.
int spell_root(int root, const ChordKind& kind, Key key);

}  // namespace earscore
