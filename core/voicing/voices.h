#pragma once

#include "voicing/staff_chords.h"

namespace earscore {

/// Decides the voices that a staff's notes leave undecided, round those that they do not. With `two_lines`, notes that
/// are struck together are two voices, as in a hymn.
void decide_voices(Transcription& transcription, const std::vector<BarSpan>& bars, Staff staff, bool two_lines);

/// Leaves no two chords of one voice overlapping. The one with the weaker claim goes to another voice; if all four are
/// taken, a held note is cut short.
void clear_overlaps(std::vector<StaffChord>& chords);

}  // namespace earscore
