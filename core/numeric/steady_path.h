#pragma once

#include <functional>
#include <vector>

#include "numeric/table.h"

namespace earscore {

/// Picks a column in each row, for the greatest sum of scores less the cost of each change (Viterbi):
///     total[row][to] = scores[row][to] + max over from of (total[row - 1][from] - change_cost(from, to))
/// Keys, metres, clefs and dynamics are all things that should change only for good reason.
std::vector<int> steady_path(const Table& scores, double change_cost);
std::vector<int> steady_path(const Table& scores, const std::function<double(int from, int to)>& change_cost);

}  // namespace earscore
