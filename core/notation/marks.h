#pragma once

// The passes that write above, between and below the staves.

#include <vector>

#include "earscore/score.h"

namespace earscore {

/// A part's bars, with where they lie in the transcription.
struct MarkedPart {
    const Transcription& transcription;
    const std::vector<BarSpan>& spans;
    int index;
    ScorePart& part;

    /// Sets the mark's onset from a position on the grid.
    void add(Fraction position, Mark mark) const;
    /// The indices of the part's principal notes.
    std::vector<int> notes() const;
};

void add_tempo_marks(const MarkedPart& part);
void add_dynamics(const MarkedPart& part);
void add_pedal_marks(const MarkedPart& part);
void add_hairpins(const MarkedPart& part);
void add_lyrics(const MarkedPart& part);
void add_chord_symbols(const MarkedPart& part);

}  // namespace earscore
