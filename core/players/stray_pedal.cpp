#include "players/stray_pedal.h"

#include <algorithm>

namespace earscore {
namespace {

constexpr Seconds longest_dab = 0.6;
constexpr double most_dabbing = 0.08;  // of the time

}  // namespace

void drop_stray_pedal(Performance& performance) {
    if (performance.notes.empty()) return;
    const Seconds last_chord = performance.notes.back().onset;
    Seconds down = 0;
    for (const Pedal& span : performance.pedal) {
        if (std::min(span.up, last_chord) - span.down > longest_dab) return;
        if (span.up < last_chord) down += span.up - span.down;
    }
    if (down >= most_dabbing * (last_chord - performance.notes.front().onset)) return;
    performance.notes = sustained_notes(performance);
    performance.pedal.clear();
}

}  // namespace earscore
