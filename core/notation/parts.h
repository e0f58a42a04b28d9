#pragma once

// A player's own part, out of a score.

#include <string_view>

#include "earscore/score.h"

namespace earscore {

/// "Vln. II" for "Violin II".
std::string short_name_of(std::string_view name);

/// From a part's name, in any case, or its number from 1. Throws `Error`, listing the parts, if it is neither.
int part_index(const Score& score, std::string_view name);

/// It gets the tempo marks, which the score has only at its top.
void keep_only_part(Score& score, int index);

/// Makes one rest of silent bars in which nothing changes.
void join_silent_bars(ScorePart& part);

}  // namespace earscore
