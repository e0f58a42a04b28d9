#pragma once

// Makes the beat and note networks' training examples, each from a new excerpt, performance and hearing of a piece.

#include <cstdint>

#include "numeric/table.h"
#include "simulation/repertoire.h"

namespace earscore {

/// Targets are distributions, laid out as in rhythm/vocabulary.h; one that is all zero is not known.
struct RhythmExample {
    Table features;
    Table targets;
};

/// With `rows` rows: short pieces follow one another, and the last few rows may be zeros.
RhythmExample draw_beat_example(const Repertoire& repertoire, std::uint64_t seed, int rows);
RhythmExample draw_note_example(const Repertoire& repertoire, std::uint64_t seed, int rows);

/// The whole piece as it is, for validation.
RhythmExample beat_example(const LabelledPiece& piece);
RhythmExample note_example(const LabelledPiece& piece);

}  // namespace earscore
