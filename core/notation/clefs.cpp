#include <cmath>

#include "model/instruments.h"
#include "notation/staff.h"
#include "numeric/indices.h"
#include "numeric/steady_path.h"

namespace earscore {
namespace {

// A note costs the square of its ledger lines beyond the first one and a half.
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
InstrumentStyle style_of_part(const ScorePart& part) {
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

bool begins_tied(const StaffBar& bar) {
    return std::ranges::any_of(bar.voices, [](const Voice& voice) {
        return !voice.front().heads.empty() && voice.front().heads.front().tied_back;
    });
}

double reading_cost(const StaffBar& bar, const Placing& placing) {
    double cost = placing.cost;
    int chords = 0;
    for (const Voice& voice : bar.voices) {
        for (const Event& event : voice) {
            if (event.heads.empty()) continue;
            ++chords;
            for (const NoteHead& head : {event.heads.front(), event.heads.back()}) {
                const double ledgers =
                    (std::abs(step_of(head) - 7 * placing.octave_shift - middle_line(placing.clef)) - 4) / 2.0;
                cost += std::pow(std::max(0.0, ledgers - 1.5), 2) / 2;
            }
        }
    }
    return chords < 2 && placing.octave_shift != 0 ? 1e6 : cost;
}

}  // namespace

void add_clefs(ScorePart& part, int staff) {
    const std::vector<Placing> placings = placings_for(style_of_part(part), staff);
    // Nothing may change under a tie, so bars that are tied together share a row.
    Table scores(0, count(placings));
    std::vector<int> rows;
    for (const Bar& bar : part.bars) {
        if (!begins_tied(bar.staves[staff])) scores.append(std::vector<float>(placings.size()));
        rows.push_back(scores.rows() - 1);
        for (int i = 0; i < count(placings); ++i)
            scores[rows.back()][i] -= static_cast<float>(reading_cost(bar.staves[staff], placings[i]));
    }
    const auto change_cost = [&](int from, int to) {
        return (placings[from].clef != placings[to].clef ? clef_change_cost : 0) +
               (placings[to].octave_shift != 0 ? octave_sign_cost : 0);
    };
    const std::vector<int> path = steady_path(scores, change_cost);
    for (int bar = 0; bar < count(part.bars); ++bar) {
        part.bars[bar].staves[staff].clef = placings[path[rows[bar]]].clef;
        part.bars[bar].staves[staff].octave_shift = placings[path[rows[bar]]].octave_shift;
    }
}

}  // namespace earscore
