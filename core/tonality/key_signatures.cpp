#include "tonality/key_signatures.h"

#include <span>

#include "numeric/indices.h"

namespace earscore {
namespace {

constexpr int change_reach = 12;  // bars on either side of where the network hears a change
constexpr double shift_cost = 1;  // accidentals, for each of those bars
constexpr int refit_odds = 6;     // accidentals that a neighbouring signature must save for each that it adds

bool is_in_scale(const Note& note, int fifths) {
    const int middle = fifths + 2;  // of the scale's seven places on the line of fifths
    return std::abs(nearest_spelling(note.pitch, middle) - middle) <= 3;
}

std::span<const Note> struck_between(const std::vector<Note>& notes, Seconds from, Seconds to) {
    return {std::ranges::lower_bound(notes, from, {}, &Note::onset),
            std::ranges::lower_bound(notes, std::max(from, to), {}, &Note::onset)};
}

/// How many of the notes from one bar line to another lie outside a key's scale.
int count_accidentals(const std::vector<Note>& notes, Seconds from, Seconds to, Key key) {
    return static_cast<int>(std::ranges::count_if(struck_between(notes, from - key_change_slack, to - key_change_slack),
                                                  [&](const Note& note) { return !is_in_scale(note, key.fifths); }));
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
    const auto saved = [section = struck_between(notes, from, to)](int by, int against) {
        return std::ranges::count_if(
            section, [&](const Note& note) { return is_in_scale(note, by) && !is_in_scale(note, against); });
    };
    const auto fits_better = [&](int other) { return saved(other, fifths) > refit_odds * (saved(fifths, other) + 1); };
    if (fifths > -6 && fits_better(fifths - 1)) return fifths - 1;
    if (fifths < 6 && fits_better(fifths + 1)) return fifths + 1;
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
