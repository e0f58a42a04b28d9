#pragma once

// What several findings, and several takes, say together. `bars` is the number of printed bars.

#include "earscore/review.h"

namespace earscore {

/// The few short passages with the most faults. A later take counts for more than an earlier one.
std::vector<WeakPassage> weak_passages(const std::vector<TakeReview>& takes, int bars);

std::vector<BarTrend> bar_trends(const std::vector<TakeReview>& takes, int bars);

}  // namespace earscore
