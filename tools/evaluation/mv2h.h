#pragma once

// MV2H (McLeod & Steedman 2018): the mean of five scores, for pitches, voices, metre, note values and harmony.
// Both sides are already in the performance's time, so nothing is aligned. Harmony is the key signature alone,
// read as a major key, because references seldom give a mode or chords.

#include "evaluation/written_scores.h"

namespace earscore {

/// Adds nothing unless both sides have beats, voices and written values.
void add_mv2h(const Annotation& estimate, const Annotation& reference, const std::vector<NotePair>& pairs,
              std::vector<Figure>& figures);

}  // namespace earscore
