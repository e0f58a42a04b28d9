#include <cmath>

#include "marking/passes.h"
#include "model/changes.h"
#include "model/instruments.h"
#include "numeric/indices.h"
#include "numeric/steady_path.h"

namespace earscore {
namespace {

// A Viterbi pass over a staff's bars, whose states are a clef with or without an octave sign. A note costs the square
// of its ledger lines beyond the first few.
constexpr double free_ledger_lines = 1.5;
constexpr double ruled_out = 1e6;
constexpr double clef_change_cost = 14;
constexpr double octave_sign_cost = 10;
constexpr double foreign_clef_cost = 1.5;  // a bar
constexpr double octave_bar_cost = 4;

struct Placing {
    Clef clef = Clef::treble;
    int octave_shift = 0;
    double cost = 0;  // a bar
};

/// In steps of the scale from the C of octave 0.
int step_of(const NoteHead& head) {
    return 7 * octave_of(head.pitch, head.spelling) + modulo(letter_of(head.spelling) - 'C', 7);
}

int middle_line(Clef clef) {
    constexpr std::array steps{34, 22, 28, 26, 27};  // B4, D3, C4, A3, B3
    return steps.at(static_cast<std::size_t>(clef));
}

/// Choir and strings are one sound for all their sections, which only their names tell apart.
InstrumentStyle style_of_part(const Part& part) {
    InstrumentStyle style = style_of(part.program);
    if (const auto clef = clef_of_singer(part.name); clef && style.is_sung()) style.clef = style.high_clef = *clef;
    const InstrumentStyle named = style_of(program_named(part.name).value_or(part.program));
    return style.is_string_section() && named.staves == 1 ? named : style;
}

std::vector<Placing> placings_for(const InstrumentStyle& style, int staff) {
    if (style.staves == 1) {
        const bool either = style.clef == Clef::bass && style.high_clef == Clef::treble;
        return {{style.clef}, {style.high_clef, 0, either ? 0 : foreign_clef_cost}};
    }
    if (staff == 0) return {{Clef::treble}, {Clef::bass, 0, foreign_clef_cost}, {Clef::treble, 1, octave_bar_cost}};
    return {{Clef::bass}, {Clef::treble, 0, foreign_clef_cost}, {Clef::bass, -1, octave_bar_cost}};
}

double reading_cost(const std::vector<const StaffChord*>& chords, const Placing& placing) {
    double cost = placing.cost;
    for (const StaffChord* chord : chords) {
        for (const NoteHead& head : {chord->heads.front(), chord->heads.back()}) {
            const double ledgers =
                (std::abs(step_of(head) - 7 * placing.octave_shift - middle_line(placing.clef)) - 4) / 2.0;
            cost += std::pow(std::max(0.0, ledgers - free_ledger_lines), 2) / 2;
        }
    }
    return chords.size() < 2 && placing.octave_shift != 0 ? ruled_out : cost;
}

}  // namespace

std::vector<ClefChange> decide_clefs(const Transcription& transcription, const OpenBars& bars, Staff staff,
                                     const std::vector<ClefChange>& before) {
    const std::vector<Placing> placings =
        placings_for(style_of_part(transcription.performance.parts[staff.part]), static_cast<int>(staff.hand));
    const std::vector<StaffChord> chords = gather_chords(transcription, bars.spans, staff);
    const auto sounding = chords_by_bar(chords, bars.spans);
    std::vector<ClefChange> clefs = by_bar(before, transcription.grid, bars.spans);
    const auto is_kept = [&](int bar) { return !bars.open[bar] || clefs[bar].locked; };
    // Nothing may change under a tie, so bars that are tied together share a row.
    Table scores(0, count(placings));
    std::vector<int> rows;
    for (int bar = 0; bar < count(clefs); ++bar) {
        if (sounding[bar].empty() || sounding[bar].front()->onset >= bars.spans[bar].start)
            scores.append(std::vector<float>(placings.size()));
        rows.push_back(scores.rows() - 1);
        for (int i = 0; i < count(placings); ++i) {
            const bool is_there =
                placings[i].clef == clefs[bar].clef && placings[i].octave_shift == clefs[bar].octave_shift;
            scores[rows.back()][i] -= static_cast<float>(!is_kept(bar) ? reading_cost(sounding[bar], placings[i])
                                                         : is_there    ? 0
                                                                       : ruled_out);
        }
    }
    const std::vector<int> path = steady_path(scores, [&](int from, int to) {
        return (placings[from].clef != placings[to].clef ? clef_change_cost : 0) +
               (placings[to].octave_shift != 0 ? octave_sign_cost : 0);
    });
    for (int bar = 0; bar < count(clefs); ++bar) {
        const Placing& placing = placings[path[rows[bar]]];
        if (!is_kept(bar)) clefs[bar] = {clefs[bar].time, staff, placing.clef, placing.octave_shift};
    }
    return changes_among(std::move(clefs));
}

}  // namespace earscore
