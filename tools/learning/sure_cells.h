#pragma once

// Labels are kept or left out in cells of time.

#include <vector>

#include "earscore/alignment.h"

namespace earscore {

inline constexpr Seconds cell_length = 0.5;

/// Whether each cell from 0 to `length` is labelled well enough: its notes are found, and little else is heard.
std::vector<bool> sure_cells(const Alignment& alignment, Seconds length, double least_confidence);

/// The cell that holds a time, or the last of them.
int cell_at(Seconds time, const std::vector<bool>& cells);

}  // namespace earscore
