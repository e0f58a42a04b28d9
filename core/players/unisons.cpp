#include "players/unisons.h"

#include <algorithm>
#include <cmath>

#include "numeric/indices.h"

namespace earscore {
namespace {

// Chosen on Bach10's train quartets and on other real ensembles.
constexpr Seconds shortest_gap = 0.25;
constexpr Seconds longest_gap = 2;
constexpr Seconds in_step = 0.12;
constexpr int widest_approach = 5;  // semitones into a unison, and out of it
constexpr Seconds surroundings = 4;
constexpr double least_unbroken = 0.8;  // of the surroundings, in which the line sounds

Seconds sounding_between(std::span<const Note> line, Seconds from, Seconds to) {
    Seconds sum = 0;
    for (auto note = std::ranges::upper_bound(line, from, {}, &Note::offset); note != line.end() && note->onset < to;
         ++note)
        sum += std::min(note->offset, to) - std::max(note->onset, from);
    return sum;
}

/// The neighbour's notes that lead from `before` to `after`, or none.
std::span<const Note> bridge(const Note& before, const Note& after, std::span<const Note> neighbour) {
    const std::span notes(std::ranges::lower_bound(neighbour, before.offset - in_step, {}, &Note::onset),
                          std::ranges::lower_bound(neighbour, after.onset - in_step, {}, &Note::onset));
    if (notes.empty() || notes.front().onset > before.offset + in_step ||
        notes.front().onset <= before.onset + in_step || notes.back().offset < after.onset - 2 * in_step)
        return {};
    const int leap = std::max(std::abs(notes.front().pitch - before.pitch), std::abs(notes.back().pitch - after.pitch));
    return leap <= widest_approach ? notes : std::span<const Note>();
}

}  // namespace

void share_unisons(std::span<std::vector<Note>> lines) {
    const std::vector<std::vector<Note>> heard(lines.begin(), lines.end());
    for (int line = 0; line < count(heard); ++line) {
        for (int index = 1; index < count(heard[line]); ++index) {
            const Note& before = heard[line][index - 1];
            const Note& after = heard[line][index];
            const Seconds gap = after.onset - before.offset;
            if (gap < shortest_gap || gap > longest_gap ||
                sounding_between(heard[line], before.offset - surroundings / 2, after.onset + surroundings / 2) <
                    least_unbroken * surroundings)
                continue;
            for (const int other : {line - 1, line + 1}) {
                if (other < 0 || other == count(heard)) continue;
                const std::span<const Note> shared = bridge(before, after, heard[other]);
                for (Note note : shared) {
                    note.part = before.part;
                    note.id = no_id;
                    note.confidence /= 2;
                    lines[line].push_back(note);
                }
                if (!shared.empty()) break;
            }
        }
        sort_notes(lines[line]);
    }
}

}  // namespace earscore
