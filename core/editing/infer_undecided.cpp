#include "editing/infer_undecided.h"

#include <cmath>

#include "earscore/settings.h"
#include "editing/decide_melody.h"
#include "marking/markings.h"
#include "metre/metre_finder.h"
#include "metre/swing_feel.h"
#include "model/changes.h"
#include "model/instruments.h"
#include "model/reopening.h"
#include "model/writable.h"
#include "quantising/quantise.h"
#include "tonality/keys.h"
#include "tonality/spelling.h"
#include "voicing/hands.h"

namespace earscore {
namespace {

constexpr NoteFields network_fields{NoteField::hand, NoteField::spelling, NoteField::role, NoteField::onset,
                                    NoteField::value};
constexpr int context_notes = 80;  // on each side of what is undecided

/// Notes by their indices, from `first` up to `last`.
struct Window {
    int first = 0;
    int last = 0;
};

std::vector<Window> windows_round_undecided(const std::vector<WrittenNote>& notes) {
    std::vector<Window> windows;
    for (int index = 0; index < count(notes); ++index) {
        if (!notes[index].undecided.has_any(network_fields)) continue;
        if (windows.empty() || windows.back().last < index - context_notes)
            windows.push_back({std::max(0, index - context_notes)});
        windows.back().last = std::min(count(notes), index + 1 + context_notes);
    }
    return windows;
}

bool leaves_all_rhythms(const Transcription& transcription) {
    return std::ranges::all_of(transcription.notes, [](const WrittenNote& note) {
        return note.undecided.has(NoteField::onset) || note.locked.has(NoteField::onset);
    });
}

void infer_hands(const NoteReading& reading, Transcription& transcription) {
    std::vector<WrittenNote>& notes = transcription.notes;
    const bool is_an_edit = !leaves_all_rhythms(transcription);
    std::vector<Hand> hands;
    std::vector<WrittenNote> gone;
    std::vector<int> arrivals;
    for (int index = 0; index < count(notes); ++index) {
        WrittenNote& note = notes[index];
        const Note& played = transcription.performance.notes[index];
        const WrittenNote before = note;
        if (note.undecided.has(NoteField::hand) && has_two_staves(transcription.performance, played.part)) {
            if (hands.empty()) hands = decide_hands(transcription.performance, reading);
            const std::optional<int> split = in_force(transcription.hints, played.onset + key_change_slack).split;
            note.staff.hand = !split ? hands[index] : played.pitch < *split ? Hand::left : Hand::right;
        }
        note.undecided.remove({NoteField::hand});
        const bool is_new = note.undecided.has(NoteField::onset) && note.rhythm == NoteRhythm{};
        if (!is_an_edit || (!is_new && note.staff == before.staff)) continue;
        if (!is_new) gone.push_back(before);
        note.reopen({NoteField::onset, NoteField::value});
        arrivals.push_back(index);
    }
    reopen_after_leaving(transcription, gone);
    reopen_after_arrival(transcription, arrivals);
}

/// A bar after the last note whose value is undecided, unless one has been written or added longer than that.
std::optional<Fraction> latest_end_in(const Transcription& transcription) {
    if (leaves_all_rhythms(transcription)) return std::nullopt;
    std::optional<Fraction> latest;
    for (int index = 0; index < count(transcription.notes); ++index) {
        const WrittenNote& note = transcription.notes[index];
        if (!note.undecided.has(NoteField::value) || note.rhythm.role != Role::principal) continue;
        const double released = transcription.grid.position_at(transcription.performance.notes[index].offset);
        const Fraction own =
            note.rhythm.value > 0 ? note.end() : Fraction(static_cast<std::int64_t>(std::ceil(released)));
        const int bar = transcription.grid.beat_at(note.rhythm.onset.to_double()).signature.beats();
        latest = std::max({latest.value_or(own), own, Fraction(note.rhythm.onset.floor() + 1 + bar)});
    }
    return latest;
}

/// `is_whole`: these are all the notes of the piece.
void infer_with(const NoteReading& reading, Transcription& transcription, const Counting& counting,
                bool is_whole = true) {
    const Performance& performance = transcription.performance;
    infer_hands(reading, transcription);
    const bool is_swung = sounds_swung(reading.chords, transcription.grid);
    if (is_whole && leaves_all_rhythms(transcription))
        transcription.swing =
            transcription.hints.size() == 1 ? transcription.hints.front().swing.value_or(is_swung) : is_swung;
    const auto leaves = [&](NoteFields fields) {
        return std::ranges::any_of(transcription.notes,
                                   [&](const WrittenNote& note) { return note.undecided.has_any(fields); });
    };
    if (leaves({NoteField::role, NoteField::onset, NoteField::value}))
        decide_rhythms(transcription, reading, {counting.pickup, latest_end_in(transcription), is_swung});
    if (counting.beats_may_settle) settle_beats_on_notes(transcription);
    if (transcription.keys.empty()) transcription.keys = decide_keys(performance, transcription.grid, reading);
    if (!leaves({NoteField::spelling})) return;
    const std::vector<int> spellings = decide_spellings(performance, transcription.keys, reading);
    for (int index = 0; index < count(spellings); ++index) {
        WrittenNote& note = transcription.notes[index];
        if (note.undecided.has(NoteField::spelling)) note.spelling = spellings[index];
        note.undecided.remove({NoteField::spelling});
    }
}

/// As a piece of its own, with the earlier notes that are held into it.
void infer_within(Window window, Transcription& whole, const Models& models, const Counting& counting) {
    const std::vector<Note>& played = whole.performance.notes;
    Transcription part{
        .performance = excerpt(whole.performance, played[window.first].onset, played[window.last - 1].onset + 1),
        .grid = whole.grid,
        .keys = whole.keys,
        .hints = whole.hints,
        .swing = whole.swing};
    part.performance.notes.clear();
    const double start = whole.grid.position_at(played[window.first].onset);
    std::vector<int> indices;
    for (int index = 0; index < window.last; ++index) {
        if (index < window.first && whole.notes[index].end().to_double() < start + 1) continue;
        indices.push_back(index);
        part.performance.notes.push_back(played[index]);
        part.notes.push_back(whole.notes[index]);
    }
    infer_with(NoteReading(part.performance, part.grid, models), part,
               {.pickup = window.first == 0 ? counting.pickup : std::nullopt}, indices.size() == played.size());
    for (int i = 0; i < count(indices); ++i) whole.notes[indices[i]] = part.notes[i];
    whole.swing = part.swing;
}

}  // namespace

void infer_undecided(Transcription& transcription, const Models& models, const Counting& counting) {
    reopen_unwritable(transcription);
    if (counting.reading || transcription.keys.empty()) {
        std::optional<NoteReading> own;
        if (!counting.reading) own.emplace(transcription.performance, transcription.grid, models);
        infer_with(own ? *own : *counting.reading, transcription, counting);
    }
    // A locked value on a new onset may crowd a beat that was not looked at, and so call for a second round.
    constexpr int most_rounds = 4;
    for (int round = 0; round < most_rounds; ++round) {
        if (round > 0 || counting.reading) reopen_unwritable(transcription);
        const std::vector<Window> windows = windows_round_undecided(transcription.notes);
        if (windows.empty()) break;
        for (const Window window : windows) infer_within(window, transcription, models, counting);
    }
    check_size(transcription);
    check_complete(transcription);
    if (lacks_markings(transcription)) decide_markings(transcription);
    if (styled({}, transcription.style).arrangement != Arrangement::as_played) decide_melody(transcription, models);
}

}  // namespace earscore
