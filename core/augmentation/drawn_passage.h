#pragma once

#include "earscore/performance.h"
#include "numeric/random.h"

namespace earscore {

/// A stretch of a piece: `speed` times as fast, moved to start at 0 and transposed.
struct DrawnPassage {
    Seconds start = 0;
    double speed = 1;
    int transposition = 0;

    /// What sounds for `length`, with the notes struck up to `earlier` before. Those off the keyboard are dropped.
    Performance of(const Performance& piece, Seconds length, Seconds earlier = 0) const;
};

/// The piece must have notes.
DrawnPassage draw_passage(const Performance& piece, Seconds length, Random& random);

}  // namespace earscore
