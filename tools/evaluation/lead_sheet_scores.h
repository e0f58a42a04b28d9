#pragma once

// The tune and the chords of a lead sheet.

#include "earscore/evaluation.h"
#include "evaluation/annotation.h"

namespace earscore {

/// Rows of onset, offset and MIDI pitch, with or without a header.
std::vector<Note> parse_melody(std::string_view text);

/// Rows of start, end and Harte's label. Gaps, and the time after the last row, get the label "X".
std::vector<ChordChange> parse_chord_labels(std::string_view text);

/// `melody_f1`, `chords_majmin` and `chords_sevenths`, as far as both sides have a tune and chords.
void add_lead_sheet_figures(const Annotation& estimate, const Annotation& reference, std::vector<Figure>& figures);

}  // namespace earscore
