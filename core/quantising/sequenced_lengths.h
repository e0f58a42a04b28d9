#pragma once

// In a sequenced file the lengths are the written ones, or all fall short of them alike (the "gate time").

#include <functional>
#include <map>
#include <vector>

#include "quantising/line.h"

namespace earscore {

/// Whether a note from `onset` can be written to end at `end`.
using CanEnd = std::function<bool(Fraction onset, Fraction end)>;

/// Where the file itself says that a line's notes end, by note. None unless nearly all of the line's onsets and
/// lengths are exact, which those of a player never are.
std::map<int, Fraction> sequenced_ends(const Line& line, const std::vector<NoteRhythm>& rhythms, const CanEnd& can_end);

}  // namespace earscore
