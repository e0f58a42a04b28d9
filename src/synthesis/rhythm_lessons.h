#pragma once

// Makes the beat and note networks' lessons, each from a new excerpt, performance and hearing of a piece.

#include <cstdint>

#include "music/table.h"
#include "synthesis/repertoire.h"

namespace earscore {

/// `rows` rows of each, padded with zeros. Targets are distributions, laid out as in rhythm/vocabulary.h;
/// one that is all zero is not known.
struct RhythmLesson {
    Table features;
    Table targets;
};

/// Lessons come in twins: an odd seed gives the lesson of the seed before it, with the notes cut short.
RhythmLesson beat_lesson(const Repertoire& repertoire, std::uint64_t seed, int rows);
RhythmLesson note_lesson(const Repertoire& repertoire, std::uint64_t seed, int rows);

/// The whole piece as it is, for validation.
RhythmLesson beat_examination(const LabelledPiece& piece);
RhythmLesson note_examination(const LabelledPiece& piece);

}  // namespace earscore
