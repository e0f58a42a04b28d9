#pragma once

// A score as lines that are engraved one by one, so that an edit has only its own line drawn again.

#include <set>

#include "earscore/score.h"

namespace earscore {

/// The index of each line's first bar, and then the number of bars. `width` is in staff spaces. Lines between two of
/// the `former` breaks stay as they were, unless they have become much too full or too empty.
std::vector<int> break_into_lines(const Score& score, double width, const std::set<int>& former = {});

/// The same for so many bars a line, not counting a pickup. A last bar is not left alone.
std::vector<int> even_breaks(const ScorePart& part, int bars);

/// The bars from `first` up to `last` on a page of their own, between pages that hold a bar on each side: so ties,
/// slurs and pedal lines lead in and out. A page break stands before `first`, even if it is the first bar.
Score line_of(const Score& score, int first, int last);

}  // namespace earscore
