#pragma once

#include "model/chords.h"

namespace earscore {

/// Weighs each note's probability of being `sung` against the rest of its song, of which the network hears only a
/// minute at a time. `leading` adds the probability that it leads an interlude.
std::vector<double> weigh_by_song(const std::vector<Note>& notes, const std::vector<Chord>& chords,
                                  std::vector<double> sung, const std::vector<double>& leading);

}  // namespace earscore
