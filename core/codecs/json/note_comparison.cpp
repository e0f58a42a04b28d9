#include "json/note_comparison.h"

#include <cmath>
#include <set>
#include <unordered_map>
#include <utility>

#include "model/regrid.h"
#include "model/reopening.h"
#include "numeric/indices.h"

namespace earscore {
namespace {

constexpr Seconds rounding = 0.002;  // of the times in the record
constexpr double least_move = 0.02;  // beats

class NoteComparison {
public:
    NoteComparison(Transcription& transcription, const BeatGrid& saved_beats)
        : piece_(transcription),
          saved_beats_(saved_beats),
          keeps_positions_(transcription.grid.beats.size() == saved_beats.beats.size()) {}

    void compare(const std::vector<const SavedNote*>& origins, const std::vector<SavedNote>& saved) {
        std::set<const SavedNote*> kept;
        for (int index = 0; index < count(origins); ++index) {
            if (!origins[index]) {
                lock_what_is_given(index);
                continue;
            }
            const bool is_a_copy = piece_.notes[index].id != origins[index]->played.id;
            if (!is_a_copy) kept.insert(origins[index]);
            compare(index, *origins[index], is_a_copy);
        }
        for (const SavedNote& note : saved) {
            if (!kept.contains(&note)) gone_.push_back(note.written);
        }
        if (piece_.grid.beats.empty()) return;
        if (!keeps_positions_) follow_new_beats();
        reopen_after_leaving(piece_, gone_);
        reopen_after_arrival(piece_, arrivals_);
        reopen_voices(piece_, revoiced_);
    }

private:
    void lock_what_is_given(int index) {
        using enum NoteField;
        WrittenNote& note = piece_.notes[index];
        NoteFields given{hand, voice, spelling, role, onset, value};
        given.remove(note.undecided);
        note.lock(given);
        if (given.has(onset)) arrivals_.push_back(index);
        if (given.has_any({onset, value})) retimed_.push_back(note);
    }

    /// In beats: those of the file if they are as many as they were, so that moving all times alike changes nothing.
    bool has_moved(Seconds now, Seconds then) const {
        const BeatGrid& grid = piece_.grid;
        if (grid.beats.empty()) return false;
        if (std::abs(now - then) < rounding) then = now;
        const double before = (keeps_positions_ ? saved_beats_ : grid).position_at(then);
        return std::abs(grid.position_at(now) - before) > least_move;
    }

    void compare(int index, const SavedNote& saved, bool is_a_copy) {
        using enum NoteField;
        const Note& played = piece_.performance.notes[index];
        WrittenNote& note = piece_.notes[index];
        const WrittenNote& before = saved.written;
        NoteFields changed;
        const auto check = [&](NoteField field, bool differs) {
            if (differs && !note.undecided.has(field)) changed.add({field});
        };
        check(hand, note.staff.hand != before.staff.hand);
        check(voice, note.voice != before.voice);
        check(spelling, note.spelling != before.spelling && played.pitch == saved.played.pitch);
        check(role, note.rhythm.role != before.rhythm.role || note.rhythm.ornament != before.rhythm.ornament);
        check(onset, note.rhythm.onset != before.rhythm.onset);
        check(value, note.rhythm.value != before.rhythm.value);
        check(fermata, note.fermata != before.fermata);
        note.lock(changed);
        if (changed.has(value) && note.rhythm.value > 0 && !changed.has(role)) note.rhythm.role = Role::principal;
        if (changed.has_any({onset, value})) retimed_.push_back(note);

        const bool was_retimed = std::abs(played.onset - saved.played.onset) > rounding;
        const bool has_new_onset = has_moved(played.onset, saved.played.onset);
        if (has_new_onset && was_retimed && !changed.has(onset)) note.locked.remove({onset});
        if (has_new_onset || note.rhythm.role != before.rhythm.role ||
            (note.staff != before.staff && !changed.has(value)))
            note.reopen({onset, value});
        if (has_moved(played.offset, saved.played.offset)) note.reopen({value, voice});
        if (played.velocity != saved.played.velocity || has_new_tempo(before.rhythm.onset)) note.reopen({marks});
        if (has_new_onset || changed.has(onset) || note.rhythm.role != before.rhythm.role ||
            note.staff != before.staff) {
            if (!is_a_copy) gone_.push_back(before);
            arrivals_.push_back(index);
        } else if (is_a_copy || changed.has_any({voice, value}) || played.pitch != saved.played.pitch) {
            revoiced_.insert(revoiced_.end(), {before, note});
        }
    }

    bool has_new_tempo(Fraction position) const {
        constexpr double least_change = 0.01;
        const auto period = [&](const BeatGrid& grid) {
            return grid.time_at(position.to_double() + 1) - grid.time_at(position.to_double());
        };
        return keeps_positions_ && std::abs(period(piece_.grid) / period(saved_beats_) - 1) > least_change;
    }

    /// Beats have been added or removed. Positions count the saved ones, unless they were changed too.
    void follow_new_beats() {
        Transcription vacated{.notes = gone_, .grid = saved_beats_};
        replace_grid(vacated, piece_.grid);
        gone_ = vacated.notes;
        const std::vector<int> doubts = piece_.doubtful_beats;
        replace_grid(piece_, std::exchange(piece_.grid, saved_beats_));
        piece_.doubtful_beats = doubts;
        std::unordered_map<NoteId, NoteRhythm> given;
        for (const WrittenNote& note : retimed_) given[note.id] = note.rhythm;
        for (WrittenNote& note : piece_.notes) {
            if (!given.contains(note.id)) continue;
            const NoteRhythm& rhythm = given[note.id];
            if (note.locked.has(NoteField::onset)) note.rhythm.onset = rhythm.onset;
            if (note.locked.has(NoteField::value)) note.rhythm.value = rhythm.value;
        }
    }

    Transcription& piece_;
    const BeatGrid& saved_beats_;
    bool keeps_positions_;
    std::vector<WrittenNote> gone_;
    std::vector<int> arrivals_;
    std::vector<WrittenNote> revoiced_;
    std::vector<WrittenNote> retimed_;  // whose rhythm is the user's
};

}  // namespace

void compare_notes(Transcription& transcription, const std::vector<const SavedNote*>& origins,
                   const std::vector<SavedNote>& saved, const BeatGrid& saved_beats) {
    NoteComparison(transcription, saved_beats).compare(origins, saved);
}

}  // namespace earscore
