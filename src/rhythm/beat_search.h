#pragma once

// A dynamic programme that lays beats and bars so that every chord votes with its phase, tempo and place in the bar.

#include <vector>

#include "earscore/hints.h"
#include "music/table.h"
#include "rhythm/beat_evidence.h"

namespace earscore {

/// `heads` has a row for each chord. Taps and the pickup are obeyed; if a time signature is hinted,
/// every bar has its length. The first beat is at or before the first chord, and the last is after the last.
BeatGrid search_beats(const std::vector<Chord>& chords, const Table& heads, const BeatTerms& terms);

/// The beat length that each chord's section is counted in: one metrical level, but for real changes of tempo.
std::vector<Seconds> steady_periods(const std::vector<Chord>& chords, const Table& heads);

/// From each chord to the next.
std::vector<Seconds> chord_lengths(const std::vector<Chord>& chords);

}  // namespace earscore
