#pragma once

// How likely each beat is to be wrong: a logistic regression on what the beat network said round it.

#include <span>
#include <vector>

#include "earscore/metre.h"
#include "model/chords.h"
#include "numeric/table.h"

namespace earscore {

/// A row for each beat. `unconditioned` are the beat network's heads before it was told which level to keep, and
/// `heads` those that the beats were found with.
Table doubt_features(const BeatGrid& grid, const std::vector<Chord>& chords, const Table& unconditioned,
                     const Table& heads);

/// From one row of `doubt_features`, the chance that no true beat is near.
double chance_of_wrong_beat(std::span<const float> features);

}  // namespace earscore
