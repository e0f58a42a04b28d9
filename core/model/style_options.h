#pragma once

// The options of a page, as people type them. Each throws `Error` with an example if it cannot be read.

#include <string_view>

#include "earscore/notation_options.h"

namespace earscore {

/// "lead-sheet", "Lead sheet", "easy", "as played".
Arrangement parse_arrangement(std::string_view text);
/// "A4", "Letter", "US letter".
Paper parse_paper(std::string_view text);
/// "7", "7.5 mm": from 4 to 9.5.
double parse_staff_size(std::string_view text);
/// "pedal,dynamics", "slur staccatos", "none".
std::vector<MarkKind> parse_mark_kinds(std::string_view text);
/// "E2 A2 D3 G3 B3 E4", "DADGAD", "drop-d", "standard".
std::vector<int> parse_tuning(std::string_view text);
/// The tonic of "Bb" or "f#m".
int parse_tonic(std::string_view text);
int parse_count(std::string_view text, int most);

/// Semitones, as in "-2" or "+7"; or an interval, as in "M2", "-m3", "P5", "A4" or "d5".
void set_transposition(NotationOptions& options, std::string_view text);

}  // namespace earscore
