#pragma once

// A dynamic programme that lays beats and bars so that every chord votes with its phase, tempo and place in the bar.

#include <vector>

#include "earscore/hints.h"
#include "metre/beat_evidence.h"
#include "numeric/table.h"

namespace earscore {

/// `heads` has a row for each chord. Taps and the pickup are obeyed; if a time signature is hinted,
/// every bar has its length. The first beat is at or before the first chord, and the last is after the last.
BeatGrid search_beats(const std::vector<Chord>& chords, const Table& heads, const BeatTerms& terms);

}  // namespace earscore
