#include <set>

#include "numeric/indices.h"
#include "quantising/line.h"

namespace earscore {
namespace {

constexpr Seconds longest_grace = 0.5;    // from a grace note to its principal
constexpr int shortest_trill = 5;         // strokes
constexpr Seconds fastest_stroke = 0.02;  // notes that are closer are struck together

// Chosen on ASAP's validation split.
constexpr double ornament_threshold = 0.42;
constexpr double mordent_threshold = 0.1;  // for three strokes that have its shape
constexpr double grace_threshold = 0.3;

// Beliefs that a stroke is a written note.
constexpr double resolution_threshold = 0.6;  // for the last
constexpr double upper_note_threshold = 0.7;  // for the first, of a trill that begins from above

double belief(const Line& line, int note, Role role) {
    return line.reading.of(note, note_heads::role)[static_cast<int>(role)];
}

/// The notes that go to and fro between the pitch of `line.notes[first]` and a neighbour. Others may sound among them.
std::vector<int> alternation_from(const Line& line, int first, const std::set<int>& taken) {
    std::vector<int> strokes{line.notes[first]};
    for (int i = first + 1; i < count(line.notes); ++i) {
        const Note& note = line.note(line.notes[i]);
        const Note& last = line.note(strokes.back());
        if (note.onset - last.onset > slowest_stroke) break;
        const int step = std::abs(note.pitch - last.pitch);
        const bool returns =
            strokes.size() == 1 ? step == 1 || step == 2 : note.pitch == line.note(strokes.rbegin()[1]).pitch;
        if (returns && note.onset > last.onset + fastest_stroke && !taken.contains(line.notes[i]))
            strokes.push_back(line.notes[i]);
    }
    return strokes;
}

/// Two quick strokes, and a third that is held for longer than both.
bool has_mordent_shape(const Line& line, const std::vector<int>& strokes) {
    constexpr Seconds longest_opening = 0.22;
    const Note& last = line.note(strokes.back());
    const Seconds opening = last.onset - line.note(strokes.front()).onset;
    return strokes.size() == 3 && opening < longest_opening && last.offset - last.onset > opening;
}

void find_trills(const Line& line, std::vector<NoteRhythm>& rhythms, std::vector<Seconds>& least_ends) {
    std::set<int> taken;
    const auto is_written = [&](int note) { return belief(line, note, Role::principal); };
    for (int first = 0; first < count(line.notes); ++first) {
        if (taken.contains(line.notes[first])) continue;
        std::vector<int> strokes = alternation_from(line, first, taken);
        // The note that the ornament resolves to is written, and is no part of it.
        while (strokes.size() > 3 && is_written(strokes.back()) > resolution_threshold) strokes.pop_back();
        if (strokes.size() < 3) continue;
        double unwritten = 0;
        for (const int stroke : strokes) unwritten += belief(line, stroke, Role::ornament) / (count(strokes) - 1);
        if (unwritten < (has_mordent_shape(line, strokes) ? mordent_threshold : ornament_threshold)) {
            if (count(strokes) >= 2 * shortest_trill)
                taken.insert(strokes.begin(), strokes.end());  // a measured tremolo
            continue;
        }
        // A trill is written on its lower note, unless the network is sure of the first.
        const bool falls = line.note(strokes[1]).pitch < line.note(strokes[0]).pitch;
        const bool trill = count(strokes) >= shortest_trill - 1;
        const int written = strokes[trill && falls && is_written(strokes[0]) < upper_note_threshold ? 1 : 0];
        for (const int stroke : strokes) rhythms[stroke].role = stroke == written ? Role::principal : Role::ornament;
        rhythms[written].ornament = trill ? Ornament::trill : falls ? Ornament::mordent : Ornament::inverted_mordent;
        least_ends[written] = line.note(strokes.rbegin()[1]).onset;
        taken.insert(strokes.begin(), strokes.end());
    }
}

}  // namespace

void find_ornaments(const Line& line, std::vector<NoteRhythm>& rhythms, std::vector<Seconds>& least_ends) {
    find_trills(line, rhythms, least_ends);
    std::optional<Seconds> principal;
    for (int i = count(line.notes) - 1; i >= 0; --i) {
        const int note = line.notes[i];
        NoteRhythm& rhythm = rhythms[note];
        if (rhythm.role != Role::principal) continue;
        const bool leads_to_one = principal && *principal - line.note(note).onset < longest_grace;
        if (leads_to_one && rhythm.ornament == Ornament::none &&
            belief(line, note, Role::principal) < grace_threshold) {
            rhythm.role = Role::grace;
        } else {
            principal = line.note(note).onset;
        }
    }
}

}  // namespace earscore
