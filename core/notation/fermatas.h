#pragma once

#include <vector>

#include "notation/staff.h"

namespace earscore {

/// A stretch from one written onset to the next, in quarters from the first bar's first beat.
struct Pause {
    Fraction from;
    Fraction to;
};

/// Where everybody holds on for about twice as long as the beats on both sides would have it, at a place where a phrase
/// can end. A player who often stops elsewhere too is faltering, and gets none.
std::vector<Pause> find_pauses(const Transcription& transcription, const std::vector<BarSpan>& bars);

/// On the chords that sound at a pause and end with it.
void add_fermatas(std::vector<StaffChord>& chords, const std::vector<Pause>& pauses);

}  // namespace earscore
