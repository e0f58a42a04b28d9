#pragma once

// Makes the chord model's training examples, from songs whose chords are known and from invented progressions.

#include <cstdint>

#include "earscore/timeline.h"
#include "simulation/rhythm_examples.h"

namespace earscore {

struct HarmonisedPiece {
    Performance performance;
    BeatGrid grid;
    std::vector<KeyChange> keys;
    std::vector<ChordChange> chords;  ///< "N" where the chord is not known
};

/// The labels of a hymn or chorale are those of its beats that begin with a whole chord and nothing else.
HarmonisedPiece harmonised_by_its_voices(const LabelledPiece& score);

/// A row for each beat of the whole piece, which may be counted at another level, or without its key, pedal or bar
/// lines. Features are the profiles and then the context; the one target is the chord's number, or -1.
RhythmExample draw_chord_example(HarmonisedPiece piece, std::uint64_t seed);

}  // namespace earscore
