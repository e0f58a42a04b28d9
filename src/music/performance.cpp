#include "earscore/performance.h"

#include <algorithm>
#include <array>
#include <limits>
#include <utility>

namespace earscore {

void sort_notes(std::vector<Note>& notes) {
    std::ranges::stable_sort(notes, {}, [](const Note& note) { return std::pair(note.onset, note.pitch); });
}

std::vector<Note> sustained_notes(const Performance& performance) {
    std::vector<Note> notes = performance.notes;
    std::array<Seconds, 128> next_strike{};
    next_strike.fill(std::numeric_limits<Seconds>::infinity());
    for (auto note = notes.rbegin(); note != notes.rend(); ++note) {
        const auto after = std::ranges::upper_bound(performance.pedal, note->offset, {}, &Pedal::down);
        if (after != performance.pedal.begin()) {
            note->offset = std::max(note->offset, std::min(std::prev(after)->up, next_strike.at(note->pitch)));
        }
        next_strike.at(note->pitch) = note->onset;
    }
    return notes;
}

Performance excerpt(const Performance& performance, Seconds from, Seconds to) {
    Performance part{.parts = performance.parts};
    part.notes.assign(std::ranges::lower_bound(performance.notes, from, {}, &Note::onset),
                      std::ranges::lower_bound(performance.notes, std::max(from, to), {}, &Note::onset));
    Seconds end = to;
    for (const Note& note : part.notes) end = std::max(end, note.offset);
    for (const Pedal& span : performance.pedal) {
        if (span.up > from && span.down < end) part.pedal.push_back({std::max(span.down, from), span.up});
    }
    return part;
}

}  // namespace earscore
