#pragma once

#include "earscore/transcription.h"

namespace earscore {

struct PlacedSpanner {
    Spanner::Kind kind = Spanner::Kind::slur;
    const WrittenNote* first = nullptr;
    const WrittenNote* last = nullptr;
};

/// In order, those that can be drawn: their notes are principal ones, one after the other, and of one part; a slur's,
/// of one staff.
std::vector<PlacedSpanner> placed_spanners(const Transcription& transcription);

}  // namespace earscore
