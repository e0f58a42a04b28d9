#pragma once

#include "earscore/score.h"

namespace earscore {

/// Adds a staff of tablature under a part's one staff, for strings with these sounding pitches, from the lowest up. A
/// note that no free string has is left out of it.
void add_tablature(ScorePart& part, const std::vector<int>& tuning, int capo);

}  // namespace earscore
