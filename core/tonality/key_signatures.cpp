#include "tonality/key_signatures.h"

#include <span>

#include "numeric/indices.h"

namespace earscore {
namespace {

constexpr int change_reach = 12;  // bars on either side of where the network hears a change
constexpr double shift_cost = 1;  // accidentals

/// How many of the notes from one time to another lie outside a key's scale.
int count_accidentals(const std::vector<Note>& notes, Seconds from, Seconds to, Key key) {
    const auto note_at = [&](Seconds time) {
        return std::ranges::lower_bound(notes, time - key_change_slack, {}, &Note::onset);
    };
    return static_cast<int>(std::count_if(note_at(from), note_at(to), [&](const Note& note) {
        return std::abs(nearest_spelling(note.pitch, key.fifths + 2) - (key.fifths + 2)) > 3;
    }));
}

/// The nearest bar line, unless one near it saves accidentals.
Seconds bar_line_for(const KeyChange& change, const KeyChange& before, const std::vector<Seconds>& lines,
                     const std::vector<Note>& notes) {
    auto closest = static_cast<int>(std::lower_bound(lines.begin(), lines.end() - 1, change.time) - lines.begin());
    if (closest > 0 && change.time - lines[closest - 1] < lines[closest] - change.time) --closest;
    const int first = std::max(0, closest - change_reach);
    const int last = std::min(count(lines) - 1, closest + change_reach);
    std::vector<double> costs;
    for (int line = first; line <= last; ++line) {
        costs.push_back(count_accidentals(notes, lines[first], lines[line], before.key) +
                        count_accidentals(notes, lines[line], lines[last], change.key) +
                        shift_cost * std::abs(line - closest));
    }
    return std::max(before.time, lines[first + (std::ranges::min_element(costs) - costs.begin())]);
}

}  // namespace

int fifths_that_fit(const std::vector<Note>& notes, Seconds from, Seconds to, int fifths) {
    constexpr int odds = 6;
    const auto times_played = [&](int spelling) {
        return std::ranges::count_if(notes, [&](const Note& note) {
            return note.onset >= from && note.onset < to && note.pitch % 12 == pitch_class_of(spelling);
        });
    };
    if (fifths > -6 && times_played(fifths - 2) > odds * (times_played(fifths + 5) + 1)) return fifths - 1;
    if (fifths < 6 && times_played(fifths + 6) > odds * (times_played(fifths - 1) + 1)) return fifths + 1;
    return fifths;
}

std::vector<KeyChange> at_bar_lines(const std::vector<KeyChange>& changes, const BeatGrid& grid,
                                    const std::vector<Note>& notes) {
    std::vector<Seconds> lines;
    for (const Beat& beat : grid.beats) {
        if (beat.downbeat && beat.time > notes.front().onset) lines.push_back(beat.time);
    }
    if (lines.empty()) return grid.beats.empty() ? changes : std::vector{changes.front()};
    std::vector moved{changes.front()};
    for (const KeyChange& change : std::span(changes).subspan(1)) {
        const Seconds line = bar_line_for(change, moved.back(), lines, notes);
        if (moved.back().time == line) moved.pop_back();
        if (moved.empty() || moved.back().key.fifths != change.key.fifths) moved.push_back({line, change.key});
    }
    return moved;
}

}  // namespace earscore
