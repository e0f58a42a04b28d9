#pragma once

#include "earscore/hints.h"
#include "model/changes.h"

namespace earscore {

/// Some bars of a score, as beats of its grid.
struct BeatRange {
    std::optional<int> first;    ///< none from the start of the piece
    std::optional<int> last;     ///< the first beat after them; none to its end
    bool is_open_ended = false;  ///< it is to end at the user's next change of the same kind

    bool is_whole() const { return !first && !last; }
    int begin() const { return first.value_or(0); }
    int end(const BeatGrid& grid) const { return last.value_or(count(grid.beats)); }
    bool holds(Fraction position) const { return (!first || position >= *first) && (!last || position < *last); }
    TimeSpan span(const BeatGrid& grid) const;
};

/// The bar with a printed number. Throws `Error` if the score has none.
BarSpan numbered_bar(const Transcription& transcription, int number);

/// The whole piece if there are no `bars`. Otherwise the transcription is complete, and its grid is made to reach them.
BeatRange beats_of(Transcription& transcription, const std::optional<BarRange>& bars);

/// Adds beats in the last one's tempo and metre, until the grid has the one with this index.
void extend_grid(BeatGrid& grid, int beat);

}  // namespace earscore
