#include "model/writable.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <tuple>

#include "numeric/indices.h"

namespace earscore {
namespace {

constexpr int finest_division = 48;
constexpr int farthest_straying = 2;  // beats from a played onset to the written one

/// Where a note begins or ends within a beat.
struct Point {
    Staff staff;
    std::int64_t beat = 0;
    std::int64_t parts = 1;
    int note = 0;
};

bool is_near(const WrittenNote& note, double played) {
    const bool is_free = note.rhythm.role != Role::principal || note.locked.has(NoteField::onset);
    return std::abs(played - note.rhythm.onset.to_double()) <= (is_free ? longest_written_value : farthest_straying);
}

bool has_a_value(const NoteRhythm& rhythm) {
    return rhythm.role == Role::principal ? rhythm.value > 0 && rhythm.value <= longest_written_value
                                          : rhythm.value == 0;
}

void add_those_in_crowded_beats(std::vector<Point>& points, std::vector<int>& notes) {
    const auto beat_of = [](const Point& point) { return std::pair(point.staff, point.beat); };
    // Only a beat with a point that is no 48th can be crowded, and few have one.
    std::set<std::pair<Staff, std::int64_t>> odd;
    for (const Point& point : points) {
        if (finest_division % point.parts != 0) odd.insert(beat_of(point));
    }
    std::erase_if(points, [&](const Point& point) { return !odd.contains(beat_of(point)); });
    std::ranges::sort(points, {}, beat_of);
    for (auto first = points.begin(), last = first; first != points.end(); first = last) {
        std::int64_t parts = 1;
        for (; last != points.end() && beat_of(*last) == beat_of(*first); ++last)
            parts = parts > finest_division ? parts : std::lcm(parts, last->parts);
        if (parts > finest_division)
            std::transform(first, last, std::back_inserter(notes), [](const Point& point) { return point.note; });
    }
}

}  // namespace

std::vector<int> unwritable_notes(const Transcription& transcription, NoteFields to_skip) {
    std::vector<int> unwritable;
    std::vector<Point> points;
    std::vector<std::pair<Staff, Fraction>> principals;
    std::vector<int> graces;
    for (int index = 0; index < count(transcription.notes); ++index) {
        const WrittenNote& note = transcription.notes[index];
        const auto counts = [&](NoteField field) { return !(to_skip.has(field) && note.undecided.has(field)); };
        if (!counts(NoteField::onset) || !counts(NoteField::hand)) continue;
        const double played = transcription.grid.position_at(transcription.performance.notes[index].onset);
        if (!is_near(note, played) || (counts(NoteField::value) && !has_a_value(note.rhythm))) {
            unwritable.push_back(index);
            continue;
        }
        if (note.rhythm.role == Role::grace) graces.push_back(index);
        if (note.rhythm.role == Role::principal) principals.emplace_back(note.staff, note.rhythm.onset);
        for (const Fraction point : {note.rhythm.onset, counts(NoteField::value) ? note.end() : Fraction()}) {
            if (!point.is_whole()) points.push_back({note.staff, point.floor(), point.denominator(), index});
        }
    }
    std::set<std::pair<Staff, Fraction>> orphans;
    for (const int index : graces)
        orphans.emplace(transcription.notes[index].staff, transcription.notes[index].rhythm.onset);
    for (const auto& principal : principals) orphans.erase(principal);
    std::ranges::copy_if(graces, std::back_inserter(unwritable), [&](int index) {
        const WrittenNote& note = transcription.notes[index];
        return orphans.contains({note.staff, note.rhythm.onset});
    });
    add_those_in_crowded_beats(points, unwritable);
    return unwritable;
}

}  // namespace earscore
