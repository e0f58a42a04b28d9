#pragma once

#include "model/unfolded_score.h"
#include "numeric/curve.h"

namespace earscore {

/// From quarters to seconds at the marked tempo.
inline Curve clock_of(const UnfoldedScore& score) {
    Curve clock{{{0, 0}}};
    for (const ScoreTempo& tempo : score.tempi) {
        clock.add(tempo.onset, clock(tempo.onset));
        clock.beyond = tempo.quarter;
    }
    return clock;
}

}  // namespace earscore
