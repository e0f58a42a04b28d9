#include "earscore/evaluation.h"

namespace earscore {

Retrieval score_beats(std::span<const Seconds> reference, std::span<const Seconds> estimate) {
    constexpr Seconds tolerance = 0.07;
    // On a line, taking the earliest free partner each time gives the largest matching.
    std::size_t hits = 0;
    auto truth = reference.begin();
    for (const Seconds time : estimate) {
        while (truth != reference.end() && *truth < time - tolerance) ++truth;
        if (truth != reference.end() && *truth <= time + tolerance) {
            ++hits;
            ++truth;
        }
    }
    return Retrieval::of(hits, reference.size(), estimate.size());
}

}  // namespace earscore
