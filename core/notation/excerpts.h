#pragma once

#include <algorithm>
#include <ranges>

#include "earscore/score.h"

namespace earscore {

void for_each_head(Bar& bar, const auto& visit) {
    for (StaffBar& staff : bar.staves) {
        for (Event& event : staff.voices | std::views::join) {
            std::ranges::for_each(event.heads, visit);
            std::ranges::for_each(event.graces, visit);
        }
    }
}

/// A part's bars from `first` up to `last`. A pedal line, hairpin or slur that crosses either end is begun or ended
/// there.
std::vector<Bar> closed_excerpt(const ScorePart& part, int first, int last);

}  // namespace earscore
