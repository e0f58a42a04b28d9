#include "editing/note_edits.h"

#include <cmath>
#include <utility>

#include "earscore/error.h"
#include "editing/chosen_notes.h"
#include "model/instruments.h"
#include "model/linking.h"
#include "model/reopening.h"
#include "model/spanners.h"
#include "model/writable.h"
#include "numeric/indices.h"

namespace earscore {
namespace {

std::vector<WrittenNote> written_at(const Transcription& transcription, const std::vector<int>& indices) {
    std::vector<WrittenNote> notes;
    for (const int index : indices) notes.push_back(transcription.notes[index]);
    return notes;
}

void move_note(Note& played, WrittenNote& note, const MoveNotes& edit, const BeatGrid& grid) {
    if (std::abs(edit.semitones) > 127 || played.pitch + edit.semitones < 0 || played.pitch + edit.semitones > 127)
        throw Error("a note's pitch must be from 0 to 127");
    played.pitch += edit.semitones;
    played.confidence = 1;
    note.reopen({NoteField::voice});
    if (edit.seconds == 0 && edit.beats == 0) return;
    const double position = note.rhythm.onset.to_double();
    const Seconds shift = edit.seconds + grid.time_at(position + edit.beats.to_double()) - grid.time_at(position);
    // A note that is put before the start of the recording is played at its start.
    const Seconds possible = std::max(shift, -played.onset);
    played.onset += possible;
    played.offset += possible;
    if (note.rhythm.role == Role::grace) {
        note.rhythm.role = Role::principal;
        note.reopen({NoteField::value});
    }
    note.lock({NoteField::role});
    if (edit.seconds == 0) {
        note.rhythm.onset = note.rhythm.onset + edit.beats;
        note.lock({NoteField::onset});
    } else {
        note.locked.remove({NoteField::onset});
        note.reopen({NoteField::onset, NoteField::value});
    }
}

/// The other of the two that lie nearest to the key; from a third one, the nearest.
int next_enharmonic(int spelling, int pitch, Key key) {
    const int centre = key.fifths + 2;
    const int nearest_one = nearest_spelling(pitch, centre);
    if (spelling != nearest_one) return nearest_one;
    const int other = nearest_one + (nearest_one > centre ? -12 : 12);
    return is_spelling_of(other, pitch) ? other : 2 * nearest_one - other;
}

}  // namespace

void make_edit(Transcription& transcription, const AddNote& edit) {
    constexpr double semitones_a_second = 6;  // in finding the nearest note
    constexpr double played_share = 0.95;     // of a beat
    const BeatGrid& grid = transcription.grid;
    if (!(edit.onset >= 0 && edit.offset.value_or(edit.onset) >= edit.onset))
        throw Error("a note cannot begin before 0, or end before it begins");
    std::vector<Note>& notes = transcription.performance.notes;
    const Note near = std::ranges::min(notes, {}, [&](const Note& note) {
        return std::abs(note.pitch - edit.pitch) + semitones_a_second * std::abs(note.onset - edit.onset);
    });
    notes.push_back({edit.onset, edit.offset.value_or(grid.time_at(grid.position_at(edit.onset) + played_share)),
                     edit.pitch, near.velocity, 1, edit.part.value_or(near.part)});
    check_size(transcription);
    link_notes(transcription);
}

void make_edit(Transcription& transcription, const AddThird& edit) {
    const int index = indices_of(transcription, {edit.beside}).front();
    Note played = transcription.performance.notes[index];
    WrittenNote note = transcription.notes[index];
    const auto is_taken = [&] {
        return std::ranges::any_of(transcription.notes, [&](const WrittenNote& other) {
            return other.staff == note.staff && other.rhythm.onset == note.rhythm.onset &&
                   transcription.performance.notes[&other - transcription.notes.data()].pitch == played.pitch;
        });
    };
    const int flattest = key_at(transcription.keys, played.onset).fifths - 1;  // of the key's scale
    do {
        const int third = flattest + modulo(note.spelling + 4 - flattest, 7);
        played.pitch += 1 + modulo(pitch_class_of(third) - played.pitch - 1, 12);
        note.spelling = third;
    } while (is_taken());
    played.confidence = 1;
    played.id = note.id = std::ranges::max(transcription.notes, {}, &WrittenNote::id).id + 1;
    note.locked = {NoteField::role};
    note.rhythm.ornament = Ornament::none;
    if (note.rhythm.role != Role::principal) note = {.id = note.id, .undecided = NoteFields::all()};
    note.reopen({NoteField::voice});
    transcription.performance.notes.push_back(played);
    transcription.notes.push_back(note);
    check_size(transcription);
    link_notes(transcription);
}

void make_edit(Transcription& transcription, const DeleteNotes& edit) {
    std::vector<Note>& notes = transcription.performance.notes;
    for (const int index : with_strokes(transcription, edit.notes)) notes[index].id = no_id;
    std::erase_if(notes, [](const Note& note) { return note.id == no_id; });
    if (notes.empty()) throw Error("a score needs at least one note");
    link_notes(transcription);
}

void make_edit(Transcription& transcription, const MoveNotes& edit) {
    const std::vector<int> indices = with_strokes(transcription, edit.notes);
    const std::vector<WrittenNote> before = written_at(transcription, indices);
    const bool moves_in_time = edit.seconds != 0 || edit.beats != 0;
    if (!(std::abs(edit.seconds) <= longest_input) || std::abs(edit.beats.to_double()) > most_bars)
        throw Error("a note cannot be moved so far");
    NoteIdList ids;
    for (const int index : indices) {
        move_note(transcription.performance.notes[index], transcription.notes[index], edit, transcription.grid);
        ids.push_back(transcription.notes[index].id);
    }
    check_size(transcription);
    link_notes(transcription);
    if (!moves_in_time) return reopen_voices(transcription, before);
    reopen_after_leaving(transcription, before);
    reopen_after_arrival(transcription, indices_of(transcription, ids));
    check_can_be_written(transcription);
}

void make_edit(Transcription& transcription, const SetHand& edit) {
    std::vector<int> moved;
    std::vector<WrittenNote> before;
    for (const int index : with_strokes(transcription, edit.notes)) {
        WrittenNote& note = transcription.notes[index];
        if (!has_two_staves(transcription.performance, note.staff.part))
            throw Error("that instrument has only one staff");
        const Hand hand = edit.hand.value_or(note.staff.hand == Hand::left ? Hand::right : Hand::left);
        note.lock({NoteField::hand});
        if (hand == note.staff.hand) continue;
        moved.push_back(index);
        before.push_back(note);
        note.staff.hand = hand;
        if (note.rhythm.role == Role::grace) note.rhythm.role = Role::principal;
        note.reopen({NoteField::onset, NoteField::value});
    }
    reopen_after_leaving(transcription, before);
    reopen_after_arrival(transcription, moved);
    check_can_be_written(transcription);
}

void make_edit(Transcription& transcription, const SetVoice& edit) {
    if (edit.voice < 0 || edit.voice >= voices_a_staff) throw Error("a staff has four voices");
    const std::vector<int> indices = indices_of(transcription, edit.notes);
    for (const int index : indices) {
        transcription.notes[index].voice = edit.voice;
        transcription.notes[index].lock({NoteField::voice});
    }
    reopen_voices(transcription, written_at(transcription, indices));
}

void make_edit(Transcription& transcription, const SetValue& edit) {
    if (edit.quarters <= 0 || edit.quarters > longest_written_value)
        throw Error("a note's value must be above 0, and at most 256 quarters");
    const std::vector<int> indices = indices_of(transcription, edit.notes);
    std::vector<WrittenNote> extents = written_at(transcription, indices);
    std::vector<int> arrivals;
    for (const int index : indices) {
        WrittenNote& note = transcription.notes[index];
        if (std::exchange(note.rhythm.role, Role::principal) != Role::principal) {
            note.reopen({NoteField::onset});
            arrivals.push_back(index);
        }
        note.rhythm.value =
            edit.quarters / transcription.grid.beat_at(note.rhythm.onset.to_double()).signature.beat_length();
        note.lock({NoteField::value});
        note.reopen({NoteField::voice});
        extents.push_back(note);
    }
    reopen_after_arrival(transcription, arrivals);
    reopen_voices(transcription, extents);
    check_can_be_written(transcription);
}

void make_edit(Transcription& transcription, const SetSpelling& edit) {
    for (const int index : indices_of(transcription, edit.notes)) {
        WrittenNote& note = transcription.notes[index];
        const int pitch = transcription.performance.notes[index].pitch;
        const int spelling = edit.spelling.value_or(next_enharmonic(
            note.spelling, pitch, key_at(transcription.keys, transcription.performance.notes[index].onset)));
        if (!is_spelling_of(spelling, pitch))
            throw Error("that is not a name of the pitch " + note_name(pitch, note.spelling));
        note.spelling = spelling;
        note.lock({NoteField::spelling});
    }
}

void make_edit(Transcription& transcription, const ToggleMelody& edit) {
    const std::vector<int> indices = indices_of(transcription, edit.notes);
    const bool are_all =
        std::ranges::all_of(indices, [&](int index) { return transcription.notes[index].melody == true; });
    for (const int index : indices) transcription.notes[index].melody = !are_all;
}

void make_edit(Transcription& transcription, const ToggleSpanner& edit) {
    const std::vector<WrittenNote> notes = written_at(transcription, indices_of(transcription, edit.notes));
    const auto [first, last] =
        std::ranges::minmax(notes, {}, [](const WrittenNote& note) { return note.rhythm.onset; });
    const bool is_slur = edit.kind == Spanner::Kind::slur;
    bool was_there = false;
    std::vector<Spanner> overlapped;
    for (const PlacedSpanner& other : placed_spanners(transcription)) {
        const bool is_alike = is_slur
                                  ? other.kind == edit.kind && other.first->staff == first.staff
                                  : other.kind != Spanner::Kind::slur && other.first->staff.part == first.staff.part;
        const Fraction shared = std::min(other.last->rhythm.onset, last.rhythm.onset) -
                                std::max(other.first->rhythm.onset, first.rhythm.onset);
        if (!is_alike || shared < 0 || (shared == 0 && !is_slur)) continue;
        was_there |= other.kind == edit.kind && other.first->rhythm.onset == first.rhythm.onset &&
                     other.last->rhythm.onset == last.rhythm.onset;
        overlapped.push_back({other.kind, other.first->id, other.last->id});
    }
    for (const Spanner& spanner : overlapped) std::erase(transcription.spanners, spanner);
    if (was_there) return;
    const std::size_t drawn = placed_spanners(transcription).size();
    transcription.spanners.push_back({edit.kind, first.id, last.id});
    if (placed_spanners(transcription).size() == drawn)
        throw Error(std::string("choose the first and the last note, which are no grace notes, ") +
                    (is_slur ? "on one staff" : "of one instrument"));
}

}  // namespace earscore
