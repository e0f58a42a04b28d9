#include "earscore/performance.h"

#include <algorithm>
#include <array>
#include <limits>
#include <map>
#include <utility>

namespace earscore {

void sort_notes(std::vector<Note>& notes) {
    std::ranges::stable_sort(notes, {}, [](const Note& note) { return std::pair(note.onset, note.pitch); });
}

std::vector<Pedal> joined_pedal(std::vector<Pedal> spans) {
    std::ranges::stable_sort(spans, {}, &Pedal::down);
    std::vector<Pedal> joined;
    for (const Pedal& span : spans) {
        if (joined.empty() || span.down >= joined.back().up) joined.push_back({span.down, span.up});
        joined.back().up = std::max(joined.back().up, span.up);
    }
    return joined;
}

std::vector<Pedal> pedal_of(const Performance& performance, int part) {
    std::vector<Pedal> spans;
    std::ranges::copy_if(performance.pedal, std::back_inserter(spans),
                         [&](const Pedal& span) { return span.part.value_or(part) == part; });
    return joined_pedal(std::move(spans));
}

std::vector<Note> sustained_notes(const Performance& performance) {
    struct Player {
        std::vector<Pedal> pedal;
        std::array<Seconds, 128> next_strike{};
    };
    std::map<int, Player> players;
    std::vector<Note> notes = performance.notes;
    for (auto note = notes.rbegin(); note != notes.rend(); ++note) {
        const auto [player, is_new] = players.try_emplace(note->part);
        auto& [pedal, next_strike] = player->second;
        if (is_new) {
            pedal = pedal_of(performance, note->part);
            next_strike.fill(std::numeric_limits<Seconds>::infinity());
        }
        const auto after = std::ranges::upper_bound(pedal, note->offset, {}, &Pedal::down);
        if (after != pedal.begin())
            note->offset = std::max(note->offset, std::min(std::prev(after)->up, next_strike.at(note->pitch)));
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
        if (span.up > from && span.down < end) part.pedal.push_back({std::max(span.down, from), span.up, span.part});
    }
    return part;
}

}  // namespace earscore
