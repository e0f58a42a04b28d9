#pragma once

// Dynamic time warping. Each row of the recording takes one column of the score: the same as the row before, or one
// of the next few. So any path has as many steps as any other, and paths over parts of the score can be compared.

#include <vector>

#include "alignment/evidence.h"

namespace earscore {

inline constexpr int no_column = -1;

struct Path {
    std::vector<int> columns;  ///< for each row
    double gain = 0;
};

/// Over the whole score. The path may leave it, where the recording holds something else, and enter it again anywhere,
/// which costs `entry_cost`. A row gains by how much more than `par` it resembles its column.
Path free_path(const Profiles& recording, const Profiles& score, double par, double entry_cost);

/// For a score that is already timed nearly as the recording: within `radius` of the diagonal.
Path banded_path(const Profiles& recording, const Profiles& score, int radius);

}  // namespace earscore
