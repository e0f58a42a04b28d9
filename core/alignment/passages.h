#pragma once

// The coarse and middle scales of alignment: which stretches of the score are played, and roughly when.

#include <vector>

#include "alignment/evidence.h"
#include "numeric/curve.h"

namespace earscore {

/// Notes from `first` up to `last` of the score, played straight through. At either end it has a few too many.
struct Stretch {
    int first = 0;
    int last = 0;
    Curve times;  ///< from the score's own seconds to the recording's
};

struct Overview {
    int transposition = 0;
    std::vector<Stretch> stretches;  ///< in order of time; none if the score is not played at all
};

/// `score` has its notes at their marked tempo.
Overview find_stretches(const Performance& score, const Evidence& evidence);

}  // namespace earscore
