#include "model/reopening.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <tuple>

#include "model/writable.h"
#include "numeric/indices.h"

namespace earscore {
namespace {

using StaffBeats = std::set<std::pair<Staff, std::int64_t>>;

constexpr Seconds struck_together = 0.05;
constexpr double early_share = 0.1;  // of a beat: a note that comes so little before it is taken to be in it

bool is_placed(const WrittenNote& note) {
    return note.rhythm.role == Role::principal && !note.undecided.has_any({NoteField::onset, NoteField::hand});
}

void make_principal(WrittenNote& note) {
    note.rhythm.role = Role::principal;
    note.locked.remove({NoteField::value});
    note.reopen({NoteField::onset, NoteField::value, NoteField::voice});
}

/// The onsets in those beats, and the values of the notes that begin or end in them.
void reopen_beats(Transcription& transcription, const StaffBeats& beats) {
    if (beats.empty()) return;
    for (WrittenNote& note : transcription.notes) {
        const std::int64_t first = note.rhythm.onset.floor();
        const int bar = transcription.grid.beat_at(static_cast<double>(first)).signature.beats();
        const auto beat = beats.lower_bound({note.staff, first});
        if (beat == beats.end() || beat->first != note.staff || beat->second > first + bar || beat->second > note.end())
            continue;
        const bool begins_there = beat->second == first;
        if (note.end() > beat->second + 1 + (begins_there ? bar : 0)) continue;  // it is held through
        if (begins_there) note.reopen({NoteField::onset});
        note.reopen({NoteField::value, NoteField::voice});
    }
}

/// A spanner that has lost the note at one end takes the nearest one that it still reaches over.
void keep_spanners(Transcription& transcription, const std::vector<WrittenNote>& gone) {
    const std::vector<WrittenNote>& notes = transcription.notes;
    const auto mend = [&](NoteId& end, NoteId other_end) {
        const auto left = std::ranges::find(gone, end, &WrittenNote::id);
        if (left == gone.end()) return;
        const auto now = std::ranges::find(notes, end, &WrittenNote::id);
        const auto other = std::ranges::find(notes, other_end, &WrittenNote::id);
        if (other == notes.end() || (now != notes.end() && (now->staff == other->staff || now->staff == left->staff)))
            return;
        const Fraction reach = other->rhythm.onset - left->rhythm.onset;
        Fraction nearest = 1;  // as a share of that
        for (const WrittenNote& note : notes) {
            if (note.staff != left->staff || note.rhythm.role != Role::principal || reach == 0) continue;
            if (const Fraction share = (note.rhythm.onset - left->rhythm.onset) / reach; share >= 0 && share < nearest)
                std::tie(nearest, end) = std::pair(share, note.id);
        }
    };
    for (Spanner& spanner : transcription.spanners) {
        mend(spanner.first, spanner.last);
        mend(spanner.last, spanner.first);
    }
}

/// That of the nearest placed note of its staff that was struck with it.
std::optional<Fraction> onset_of_chord(const Transcription& transcription, int index) {
    const std::vector<Note>& played = transcription.performance.notes;
    std::optional<Fraction> onset;
    Seconds nearest_gap = struck_together;
    const auto first = std::ranges::lower_bound(played, played[index].onset - struck_together, {}, &Note::onset);
    for (auto other = first - played.begin();
         other < count(played) && played[other].onset < played[index].onset + struck_together; ++other) {
        const WrittenNote& note = transcription.notes[other];
        const Seconds gap = std::abs(played[other].onset - played[index].onset);
        if (note.staff != transcription.notes[index].staff || !is_placed(note) || gap >= nearest_gap) continue;
        nearest_gap = gap;
        onset = note.rhythm.onset;
    }
    return onset;
}

}  // namespace

void reopen_voices(Transcription& transcription, const std::vector<WrittenNote>& notes) {
    const BeatGrid& grid = transcription.grid;
    if (notes.empty() || grid.beats.empty()) return;
    const Fraction first =
        std::ranges::min(notes, {}, [](const WrittenNote& note) { return note.rhythm.onset; }).rhythm.onset;
    const Fraction last = std::ranges::max(notes, {}, &WrittenNote::end).end();
    if (std::max(first * -1, last) > most_bars) return;  // such notes cannot be written, and are reopened for that
    const std::vector<BarSpan> bars = bars_between(grid, first, last + 1);
    std::set<std::pair<Staff, int>> touched;
    for (const WrittenNote& note : notes) {
        const int from = bar_at(bars, note.rhythm.onset);
        for (int bar = from; bar <= std::max(from, bar_at(bars, note.end().ceil() - 1)); ++bar)
            touched.emplace(note.staff, bar);
    }
    for (WrittenNote& note : transcription.notes) {
        if (note.rhythm.onset < bars.front().first_beat || note.rhythm.onset >= bars.back().end_beat()) continue;
        const int bar = bar_at(bars, note.rhythm.onset);
        if (touched.contains({note.staff, bar}) && note.end() <= bars[bar].end_beat() + bars[bar].beats)
            note.reopen({NoteField::voice});
    }
}

void reopen_after_leaving(Transcription& transcription, const std::vector<WrittenNote>& gone) {
    if (gone.empty() || transcription.grid.beats.empty()) return;
    keep_spanners(transcription, gone);
    std::set<std::pair<Staff, Fraction>> emptied;
    for (const WrittenNote& note : gone) {
        if (note.rhythm.value > 0) emptied.emplace(note.staff, note.rhythm.onset);
    }
    for (const WrittenNote& note : transcription.notes) {
        if (is_placed(note)) emptied.erase({note.staff, note.rhythm.onset});
    }
    for (WrittenNote& note : transcription.notes) {
        if (note.rhythm.role == Role::grace && emptied.contains({note.staff, note.rhythm.onset})) make_principal(note);
    }
    StaffBeats beats;
    for (const auto& [staff, onset] : emptied) beats.emplace(staff, onset.floor());
    reopen_beats(transcription, beats);
    reopen_voices(transcription, gone);
}

void reopen_after_arrival(Transcription& transcription, const std::vector<int>& indices) {
    if (transcription.grid.beats.empty()) return;
    StaffBeats beats;
    std::vector<WrittenNote> places;
    for (const int index : indices) {
        WrittenNote& note = transcription.notes[index];
        if (note.undecided.has(NoteField::onset)) {
            const std::optional<Fraction> chord = onset_of_chord(transcription, index);
            const double played = transcription.grid.position_at(transcription.performance.notes[index].onset);
            note.rhythm.onset = chord.value_or(static_cast<std::int64_t>(std::floor(played + early_share)));
            if (chord) note.undecided.remove({NoteField::onset});
            if (!chord) beats.emplace(note.staff, note.rhythm.onset.floor());
        } else {
            beats.emplace(note.staff, note.rhythm.onset.floor());
        }
        note.reopen({NoteField::voice});
        places.push_back(note);
    }
    reopen_beats(transcription, beats);
    reopen_voices(transcription, places);
}

bool reopen_unwritable(Transcription& transcription) {
    using enum NoteField;
    for (const bool unlock : {false, true}) {
        const std::vector<int> unwritable = unwritable_notes(transcription, {hand, onset, value});
        if (unwritable.empty()) return true;
        for (const int index : unwritable) {
            WrittenNote& note = transcription.notes[index];
            if (unlock) note.locked.remove({onset, value});
            if (note.rhythm.role == Role::grace) make_principal(note);
            note.reopen({onset, value, voice});
        }
    }
    return false;
}

}  // namespace earscore
