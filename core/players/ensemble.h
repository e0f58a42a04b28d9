#pragma once

#include <span>
#include <vector>

#include "players/part_assignment.h"

namespace earscore {

/// Their parts come after those that are there.
void add_players(Performance& ensemble, const Performance& newcomers);

/// The mean of the notes' timbres, by their lengths. It sums to 1, unless nothing sounds.
TimbreShares usual_timbres(std::span<const TimbredNote> notes);

/// The program of the one instrument that has played these notes, of which there is at least one.
int likeliest_program(std::span<const TimbredNote> notes);

/// A part for each of these General MIDI programs, in their order. Those that play lines get one note at a time.
Performance parts_for(std::span<const TimbredNote> notes, std::span<const int> programs);

/// Who plays in an ensemble: the lines from the highest down, and then any piano or guitar.
std::vector<int> find_players(std::span<const TimbredNote> notes);

}  // namespace earscore
