#pragma once

#include "earscore/evaluation.h"
#include "music/roll.h"
#include "music/table.h"

namespace earscore {

FrameScores score_rolls(Roll truth, Roll roll);

/// The keys whose probability is over a half. `probabilities` has a row of 88 for each of a roll's.
Roll likely_pitches(const Table& probabilities);

/// The area under the precision-recall curve over all frames and keys, as scikit-learn sums it.
double average_precision(const Roll& truth, const Table& probabilities);

}  // namespace earscore
