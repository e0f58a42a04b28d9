#include "arranging/tune.h"

#include <map>

#include "earscore/error.h"
#include "model/writable.h"
#include "numeric/indices.h"
#include "numeric/quantile.h"
#include "numeric/rounding.h"

namespace earscore {
namespace {

constexpr int finest_in_a_tune = 12;  // parts of a beat, where it has to be rounded

/// A rest of less than a beat is a breath, and a longer one begins on a beat.
void join_notes(Transcription& tune) {
    for (int index = 0; index < count(tune.notes); ++index) {
        WrittenNote& note = tune.notes[index];
        Fraction end = note.locked.has(NoteField::value) ? note.end() : Fraction(note.end().ceil());
        if (index + 1 < count(tune.notes)) {
            const Fraction next = tune.notes[index + 1].rhythm.onset;
            if (next < end || (next - end < 1 && !note.locked.has(NoteField::value))) end = next;
        }
        note.rhythm.value = std::min<Fraction>(end - note.rhythm.onset, longest_written_value);
        Note& played = tune.performance.notes[index];
        played.offset = std::max(played.onset, tune.grid.time_at(note.end().to_double()));
    }
}

}  // namespace

Transcription tune_of(const Transcription& transcription) {
    std::map<Fraction, int> tops;
    for (int index = 0; index < count(transcription.notes); ++index) {
        const WrittenNote& note = transcription.notes[index];
        if (!note.melody)
            throw Error("an arrangement needs the tune: set it in the transcription's style, and call `complete`");
        if (!*note.melody || note.rhythm.role != Role::principal) continue;
        int& top = tops.try_emplace(note.rhythm.onset, index).first->second;
        if (transcription.performance.notes[index].pitch > transcription.performance.notes[top].pitch) top = index;
    }
    if (tops.empty()) throw Error("no note is the tune's");
    Transcription tune{.title = transcription.title,
                       .spanners = transcription.spanners,
                       .grid = transcription.grid,
                       .keys = transcription.keys,
                       .chords = transcription.chords,
                       .tempi = transcription.tempi,
                       .repeats = transcription.repeats,
                       .lyrics = transcription.lyrics,
                       .hints = transcription.hints,
                       .swing = transcription.swing};
    for (const auto& [onset, index] : tops) {
        WrittenNote& note = tune.notes.emplace_back(transcription.notes[index]);
        Note& played = tune.performance.notes.emplace_back(transcription.performance.notes[index]);
        note.staff = {played.part = 0};
        note.voice = 0;
    }
    join_notes(tune);
    // Notes from several staves may divide a beat too finely between them.
    for (const int index : unwritable_notes(tune)) {
        NoteRhythm& rhythm = tune.notes[index].rhythm;
        rhythm.onset = {(rhythm.onset * finest_in_a_tune).floor(), finest_in_a_tune};
        rhythm.value = {(rhythm.value * finest_in_a_tune).ceil(), finest_in_a_tune};
    }
    return tune;
}

void centre_on(int pitch, Transcription& tune) {
    constexpr int leeway = 10;
    std::vector<double> pitches;
    for (const Note& note : tune.performance.notes) pitches.push_back(note.pitch);
    const double distance = pitch - median(pitches);
    if (std::abs(distance) <= leeway) return;
    const int shift = 12 * nearest(distance / 12);
    for (Note& note : tune.performance.notes) {
        if (note.pitch + shift >= 0 && note.pitch + shift <= 127) note.pitch += shift;
    }
}

}  // namespace earscore
