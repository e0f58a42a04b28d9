#pragma once

// Where the playing does not go on as it should.

#include "earscore/review.h"
#include "reviewing/runs.h"

namespace earscore {

/// From one chord of a run that was heard to the next.
struct Stride {
    int from = 0;  ///< visits
    int to = 0;
    Seconds played = 0;
    Seconds marked = 0;
    Seconds hesitation = 0;  ///< the part of `played` that is one
};

std::vector<Stride> strides_of(const PracticeScore& score, const Run& run);

Finding hesitation_at(const PracticeScore& score, const Run& run, const Stride& stride);

/// The restart or the skip between two runs, unless the music allows what the player did.
std::optional<Finding> jump_between(const PracticeScore& score, const Run& before, const Run& after);

}  // namespace earscore
