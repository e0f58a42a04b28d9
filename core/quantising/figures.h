#pragma once

#include <array>
#include <map>

#include "quantising/line.h"

namespace earscore {

/// In the value head's classes, and then in the reach head's.
using Beliefs = std::array<float, note_heads::value.size + note_heads::reach.size>;

/// An engraver writes a figure the same way each time, however it was touched. So a note's beliefs are drawn towards
/// those of the notes that stand as it does: on the same place of a bar, between the same steps, and at the same height
/// in a chord as thick.
/// `chords` has the line's principal notes by their onsets, and the result is by note.
std::map<int, Beliefs> beliefs_by_figure(const Line& line, const std::map<Fraction, std::vector<int>>& chords);

}  // namespace earscore
