#include "notation/leave_out.h"

#include <algorithm>
#include <ranges>

namespace earscore {
namespace {

bool is_a(MarkKind kind, const Mark& mark) {
    switch (mark.kind) {
        using enum Mark::Kind;
        case tempo:
        case swing: return kind == MarkKind::tempo;
        case dynamic: return kind == MarkKind::dynamics;
        case pedal_down:
        case pedal_up: return kind == MarkKind::pedal;
        case chord_symbol: return kind == MarkKind::chord_symbols;
        default: return kind == MarkKind::dynamics || kind == MarkKind::hairpins;
    }
}

void take_off(MarkKind kind, Event& event) {
    Articulation& marks = event.articulation;
    if (kind == MarkKind::staccato) marks.staccato = false;
    if (kind == MarkKind::slurs) marks.slur_begins = marks.slur_ends = false;
    if (kind == MarkKind::fermatas) marks.fermata = false;
    if (kind == MarkKind::arpeggios) marks.arpeggio = false;
    if (kind == MarkKind::ornaments) marks.ornament = Ornament::none;
    if (kind == MarkKind::lyrics) event.lyric.clear();
}

}  // namespace

void leave_out(const std::vector<MarkKind>& kinds, Score& score) {
    for (const MarkKind kind : kinds) {
        for (ScorePart& part : score.parts) {
            for (Bar& bar : part.bars) {
                std::erase_if(bar.marks, [&](const Mark& mark) { return is_a(kind, mark); });
                for (StaffBar& staff : bar.staves) {
                    for (Event& event : staff.voices | std::views::join) take_off(kind, event);
                }
            }
        }
    }
}

}  // namespace earscore
