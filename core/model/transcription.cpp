#include "earscore/transcription.h"

#include <algorithm>
#include <cmath>
#include <functional>

#include "earscore/error.h"
#include "model/instruments.h"
#include "model/writable.h"
#include "numeric/indices.h"
#include "numeric/rounding.h"

namespace earscore {
namespace {

bool has_beats(const Transcription& transcription) {
    const std::vector<Beat>& beats = transcription.grid.beats;
    return beats.size() >= 2 &&
           std::ranges::all_of(beats, [](const Beat& beat) { return beat.signature.is_valid(); }) &&
           std::ranges::adjacent_find(beats, std::not_fn(std::less{}), &Beat::time) == beats.end();
}

bool is_valid(const Note& note, const Performance& performance) {
    return note.pitch >= 0 && note.pitch <= 127 && note.part >= 0 && note.part < count(performance.parts) &&
           std::isfinite(note.onset) && std::isfinite(note.offset);
}

Error not_complete() { return Error{"the transcription is not complete: give it to `complete` first"}; }

}  // namespace

void check_size(const Transcription& transcription) {
    constexpr double most_beats = 1e6;
    const std::vector<Note>& notes = transcription.performance.notes;
    if (notes.empty()) throw Error("no pitched notes were found");
    if (count(notes) > most_notes) throw too_many_notes();
    if (!std::ranges::all_of(notes, [&](const Note& note) { return is_valid(note, transcription.performance); }))
        throw Error("a note needs times, a pitch from 0 to 127, and a part that the performance has");
    const Seconds end = std::ranges::max(notes, {}, &Note::offset).offset;
    if (notes.back().onset > longest_input || end > 2 * longest_input) throw too_long();
    const Seconds latest = std::max(end, longest_input);
    if (std::ranges::any_of(transcription.performance.pedal, [&](const Pedal& span) { return span.up > latest; }))
        throw Error("its pedal is down after more than 12 hours");
    if (!transcription.bends.empty() && transcription.bends.back().time > 2 * longest_input) throw too_long();
    const BeatGrid& grid = transcription.grid;
    if (grid.beats.empty()) return;
    if (!has_beats(transcription))
        throw Error("it needs two beats or more, at rising times and in time signatures that can be written");
    const double from = grid.position_at(notes.front().onset);
    const double to = grid.position_at(end);
    if (std::max(-from, to) > most_beats)
        throw Error("its beats are too quick for its notes: there would be more than a million");
    const std::size_t bars = bars_between(grid, nearest(from), nearest(to)).size();
    if (bars > most_bars) throw Error("its beats are too quick for its notes: there would be more than 100,000 bars");
    if (bars * transcription.performance.parts.size() > most_notes)
        throw Error("its parts would have more than two million bars between them");
}

bool is_complete(const Transcription& transcription) {
    const auto is_linked = [&](const Note& played, const WrittenNote& note) {
        return is_valid(played, transcription.performance) && note.id == played.id && note.staff.part == played.part &&
               is_spelling_of(note.spelling, played.pitch) && note.voice >= 0 && note.voice < voices_a_staff &&
               (note.staff.hand == Hand::right || has_two_staves(transcription.performance, played.part));
    };
    return has_beats(transcription) && !transcription.keys.empty() && !transcription.notes.empty() &&
           std::ranges::equal(transcription.performance.notes, transcription.notes, is_linked) &&
           unwritable_notes(transcription).empty() &&
           std::ranges::any_of(transcription.notes, [](const WrittenNote& note) { return note.rhythm.value > 0; });
}

void check_complete(const Transcription& transcription) {
    if (!is_complete(transcription)) throw not_complete();
}

Fraction first_onset(const Transcription& transcription) {
    if (transcription.notes.empty() || !has_beats(transcription)) throw not_complete();
    Fraction first = transcription.notes.front().rhythm.onset;
    for (const WrittenNote& note : transcription.notes) first = std::min(first, note.rhythm.onset);
    return first;
}

std::vector<BarSpan> bars_of(const Transcription& transcription) {
    const Fraction first = first_onset(transcription);
    Fraction end = first;
    for (const WrittenNote& note : transcription.notes) end = std::max(end, note.end());
    return bars_between(transcription.grid, first, end);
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
