#pragma once

#include <span>
#include <vector>

#include "earscore/performance.h"

namespace earscore {

/// Two players on one pitch are heard as one note. Gives it to both, where a line that is otherwise unbroken has a
/// gap that its neighbour's notes fill smoothly. The lines are listed from the highest down.
void share_unisons(std::span<std::vector<Note>> lines);

}  // namespace earscore
