#pragma once

#include <vector>

#include "model/chords.h"
#include "numeric/table.h"

namespace earscore {

/// Gives the chords of a passage that is played more than once the mean of their rows, so that it is counted the same
/// way each time, and on the evidence of all its playings.
void pool_returning_passages(const std::vector<Note>& notes, const std::vector<Chord>& chords, Table& heads);

/// The same for the note network's rows, in the heads that say how a note is written.
void pool_returning_notes(const std::vector<Note>& notes, const std::vector<Chord>& chords, Table& heads);

}  // namespace earscore
