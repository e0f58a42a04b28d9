#pragma once

#include "alignment/evidence.h"
#include "earscore/review.h"
#include "reviewing/runs.h"

namespace earscore {

/// Adds a run's wrong, missed and extra notes to a review, and counts its notes. From sound, what the hearing is not
/// sure of is decided for the player.
void add_note_faults(const PracticeScore& score, const Playthrough& take, const Run& run, const Evidence& evidence,
                     TakeReview& review);

}  // namespace earscore
