#include "evaluation/matching.h"

namespace earscore {

Retrieval score_beats(std::span<const Seconds> reference, std::span<const Seconds> estimate) {
    constexpr Seconds tolerance = 0.07;
    return Retrieval::of(count_pairs(reference, estimate, tolerance), reference.size(), estimate.size());
}

}  // namespace earscore
