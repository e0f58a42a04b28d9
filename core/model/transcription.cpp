#include "earscore/transcription.h"

#include <algorithm>
#include <map>
#include <set>

#include "earscore/error.h"
#include "numeric/indices.h"
#include "numeric/rounding.h"

namespace earscore {

void check_size(const Transcription& transcription) {
    constexpr double most_beats = 1e6;
    const std::vector<Note>& notes = transcription.performance.notes;
    if (notes.empty()) throw Error("no pitched notes were found");
    if (count(notes) > most_notes) throw too_many_notes();
    const Seconds end = std::ranges::max(notes, {}, &Note::offset).offset;
    if (notes.back().onset > longest_input || end > 2 * longest_input) throw too_long();
    const Seconds latest = std::max(end, longest_input);
    if (std::ranges::any_of(transcription.performance.pedal, [&](const Pedal& span) { return span.up > latest; }))
        throw Error("its pedal is down after more than 12 hours");
    if (!transcription.bends.empty() && transcription.bends.back().time > 2 * longest_input) throw too_long();
    const BeatGrid& grid = transcription.grid;
    if (grid.beats.empty()) return;
    const double from = grid.position_at(notes.front().onset);
    const double to = grid.position_at(end);
    if (std::max(-from, to) > most_beats)
        throw Error("its beats are too quick for its notes: there would be more than a million");
    const std::size_t bars = bars_between(grid, nearest(from), nearest(to)).size();
    if (bars > most_bars) throw Error("its beats are too quick for its notes: there would be more than 100,000 bars");
    if (bars * transcription.performance.parts.size() > most_notes)
        throw Error("its parts would have more than two million bars between them");
}

bool has_writable_rhythms(const Transcription& transcription) {
    constexpr int finest_division = 48;
    constexpr int longest_value = 256;
    if (transcription.grid.beats.empty() || transcription.hands.empty()) return false;
    using Staff = std::pair<int, Hand>;
    std::map<std::pair<Staff, std::int64_t>, std::int64_t> divisions;
    std::set<std::pair<Staff, Fraction>> principals;
    std::set<std::pair<Staff, Fraction>> graces;
    for (int index = 0; index < count(transcription.rhythms); ++index) {
        const Note& note = transcription.performance.notes[index];
        const NoteRhythm& rhythm = transcription.rhythms[index];
        const Staff staff(note.part, transcription.hands[index]);
        const bool principal = rhythm.role == Role::principal;
        if ((principal ? rhythm.value <= 0 : rhythm.value != 0) || rhythm.value > longest_value) return false;
        if (std::abs(transcription.grid.position_at(note.onset) - rhythm.onset.to_double()) >
            (principal ? 2 : longest_value))
            return false;
        if (rhythm.role != Role::ornament) (principal ? principals : graces).emplace(staff, rhythm.onset);
        for (const Fraction point : {rhythm.onset, rhythm.onset + rhythm.value}) {
            std::int64_t& parts = divisions.try_emplace({staff, point.floor()}, 1).first->second;
            parts = std::lcm(parts, point.denominator());
            if (parts > finest_division) return false;
        }
    }
    return !principals.empty() && std::ranges::includes(principals, graces);
}

Fraction first_onset(const Transcription& transcription) {
    return std::ranges::min(transcription.rhythms, {}, &NoteRhythm::onset).onset;
}

std::vector<BarSpan> bars_of(const Transcription& transcription) {
    Fraction end = first_onset(transcription);
    for (const NoteRhythm& rhythm : transcription.rhythms) end = std::max(end, rhythm.onset + rhythm.value);
    return bars_between(transcription.grid, first_onset(transcription), end);
}

int first_bar_number(const Transcription& transcription, const std::vector<BarSpan>& bars) {
    // A piece that begins after a rest of less than a beat is written with that rest.
    return bars.size() > 1 && first_onset(transcription) >= bars.front().first_beat + 1 ? 0 : 1;
}

std::vector<int> doubtful_bars(const Transcription& transcription) {
    const std::vector<BarSpan> bars = bars_of(transcription);
    const auto doubts_before = [&](int beat) { return std::ranges::lower_bound(transcription.doubtful_beats, beat); };
    std::vector<int> numbers;
    int number = first_bar_number(transcription, bars);
    for (const BarSpan& bar : bars) {
        if (2 * (doubts_before(bar.end_beat()) - doubts_before(bar.first_beat)) >= bar.beats) numbers.push_back(number);
        ++number;
    }
    return numbers;
}

}  // namespace earscore
