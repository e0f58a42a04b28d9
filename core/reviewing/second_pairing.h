#pragma once

#include "reviewing/runs.h"

namespace earscore {

/// The tracker takes notes in the order of the score, and the first that fits. Once the visits have their times, this
/// pairs each pitch afresh, by when the rest of the playing says that a note was due.
void pair_afresh(const PracticeScore& score, Playthrough& take, Run& run);

}  // namespace earscore
