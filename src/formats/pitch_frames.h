#pragma once

// Frame-level multi-pitch files, which earscore writes and `evaluate` reads.

#include <string_view>

#include "music/table.h"

namespace earscore {

bool is_npy(std::string_view start);

/// Rows of 88 probabilities, `roll_step` apart. Throws `Error` for any other array.
Table read_npy(std::string_view bytes);

/// Whether a table's rows are as close together as frames; beats never are.
bool is_mirex(std::string_view text);

/// The same as `read_npy`, from MIREX's text, as 0 and 1; each frequency counts for the nearest key.
Table read_mirex(std::string_view text);

}  // namespace earscore
