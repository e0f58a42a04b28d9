#pragma once

// Makes the melody network's training examples, from songs whose tune is known and from the pianist's repertoire.

#include <cstdint>

#include "melody/melody_features.h"
#include "simulation/rhythm_examples.h"

namespace earscore {

struct MelodyPiece {
    Performance performance;
    std::vector<Prominence> prominence;  ///< of each note
};

/// A new version of the repertoire, in which the top line of the right hand is the tune throughout.
MelodyPiece draw_ordinary_piece(const Repertoire& repertoire, std::uint64_t seed, int notes);

/// Excerpts with `rows` notes in all, each in another key, tempo and touch. Targets have a 1 for the prominence.
RhythmExample draw_melody_example(const std::vector<MelodyPiece>& pieces, std::uint64_t seed, int rows);

}  // namespace earscore
