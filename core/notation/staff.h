#pragma once

// Notation is a series of passes over the bars of a staff.

#include <vector>

#include "voicing/staff_chords.h"

namespace earscore {

/// Adds the staff to each of the part's bars.
void write_staff(const Transcription& transcription, const std::vector<BarSpan>& spans, Staff staff, ScorePart& part);

/// One voice of one bar, from `start` on, with its ties, rests and tuplets. `chords` may reach beyond the bar.
Voice write_voice(const std::vector<const StaffChord*>& chords, const BarSpan& bar, Fraction start);

void add_beams(Voice& voice, const BarSpan& bar);

void add_accidentals(ScorePart& part, int staff);

/// Whether a length can be written without a tuplet.
constexpr bool is_plain(Fraction quarters) { return (quarters.denominator() & (quarters.denominator() - 1)) == 0; }

}  // namespace earscore
