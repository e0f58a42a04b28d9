#include "model/linking.h"

#include <algorithm>
#include <limits>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "earscore/error.h"
#include "model/instruments.h"
#include "model/reopening.h"
#include "model/writable.h"
#include "numeric/indices.h"

namespace earscore {
namespace {

constexpr NoteId highest_id = 999'999'999;

void give_up(WrittenNote& note, NoteFields fields) {
    note.locked.remove(fields);
    note.reopen(fields);
}

void fit_to(const Note& played, const Transcription& transcription, WrittenNote& note) {
    using enum NoteField;
    if (std::exchange(note.staff.part, played.part) != played.part) note.reopen({voice});
    if (!has_two_staves(transcription.performance, played.part) &&
        std::exchange(note.staff.hand, Hand::right) != Hand::right)
        give_up(note, {voice});
    if (!is_spelling_of(note.spelling, played.pitch)) {
        give_up(note, {spelling});
        note.reopen({voice});
        note.spelling = nearest_spelling(played.pitch, 2);
    }
    if (note.voice < 0 || note.voice >= voices_a_staff) {
        give_up(note, {voice});
        note.voice = 0;
    }
    if (transcription.grid.beats.empty()) {
        give_up(note, {onset, value});
        note.reopen(rhythm_fields);
        note.reopen({marks});
    }
}

/// A note that is added to a score is meant to be seen, so it is no ornament; and it leaves the marks as they are.
void keep_additions_plain(std::vector<WrittenNote>& notes) {
    const auto is_new = [](const WrittenNote& note) {
        return note.undecided.has(NoteField::onset) && note.rhythm == NoteRhythm{};
    };
    const auto is_open = [](const WrittenNote& note) { return note.undecided.has(NoteField::role); };
    if (2 * std::ranges::count_if(notes, is_open) > count(notes)) return;
    const bool has_marks =
        !std::ranges::all_of(notes, [](const WrittenNote& note) { return note.undecided.has(NoteField::marks); });
    for (WrittenNote& note : notes) {
        if (!is_new(note)) continue;
        note.lock({NoteField::role});
        if (has_marks) note.undecided.remove({NoteField::marks});
    }
}

}  // namespace

void give_ids(std::vector<Note>& notes, NoteId least) {
    for (const Note& note : notes) {
        if (note.id > highest_id) throw Error("a note's id must be below a billion");
        least = std::max(least, note.id + 1);
    }
    std::unordered_set<NoteId> taken(notes.size());
    for (Note& note : notes) {
        if (note.id < 0 || !taken.insert(note.id).second) note.id = least++;
    }
}

void link_notes(Transcription& transcription) {
    std::vector<Note>& played = transcription.performance.notes;
    std::unordered_map<NoteId, WrittenNote> written(transcription.notes.size());
    NoteId unused = 0;
    for (const WrittenNote& note : transcription.notes) {
        written.emplace(note.id, note);
        unused = std::max(unused, std::min(note.id, highest_id) + 1);
    }
    give_ids(played, unused);
    sort_notes(played);
    transcription.notes.clear();
    for (const Note& note : played) {
        auto found = written.extract(note.id);
        transcription.notes.push_back(found ? found.mapped()
                                            : WrittenNote{.id = note.id, .undecided = NoteFields::all()});
        fit_to(note, transcription, transcription.notes.back());
    }
    std::vector<WrittenNote> gone;
    for (const auto& [id, note] : written) gone.push_back(note);
    reopen_after_leaving(transcription, gone);
    keep_additions_plain(transcription.notes);
    std::erase_if(transcription.spanners, [&](const Spanner& spanner) {
        return std::ranges::count(played, spanner.first, &Note::id) == 0 ||
               std::ranges::count(played, spanner.last, &Note::id) == 0;
    });
}

}  // namespace earscore
