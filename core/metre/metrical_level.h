#pragma once

// Which pulse is the beat. `heads` are the beat network's, a row a chord.

#include <vector>

#include "earscore/transcription.h"
#include "model/chords.h"
#include "numeric/table.h"

namespace earscore {

/// The beat length that each chord's section is counted in: one metrical level, but for real changes of tempo.
std::vector<Seconds> steady_periods(const std::vector<Chord>& chords, const Table& heads);

/// The share of one row's belief that lies at the level of a beat length.
double belief_in_level(std::span<const float> row, Seconds period);

/// Whether much of the network's belief lies at other levels than these.
bool wavers(const Table& heads, const std::vector<Seconds>& periods);

/// Each signature at the level that the chords who believe in it are counted in, the likeliest first.
std::vector<Reading> weigh_readings(const std::vector<Chord>& chords, const Table& heads);

}  // namespace earscore
