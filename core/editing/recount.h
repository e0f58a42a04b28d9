#pragma once

// Counting a piece, or some of its bars, anew. The beats and bar lines that the user has set stay.

#include "editing/bar_ranges.h"
#include "editing/infer_undecided.h"
#include "metre/metre_finder.h"

namespace earscore {

/// Counts all the notes by ear, whatever beats there were, and locks what the hints have set.
Counting count_whole(Transcription& transcription, const Hints& hints, const Models& models);

/// The same for a count that has been made.
Counting adopt_count(Transcription& transcription, Metre metre, const Hints& hints);

/// Under the hints' time signature, tempo and pickup.
Counting recount(Transcription& transcription, const Hints& hints, BeatRange range, const Models& models);

}  // namespace earscore
