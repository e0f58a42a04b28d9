#include "editing/chosen_notes.h"

#include <set>

#include "earscore/error.h"
#include "model/reopening.h"
#include "numeric/indices.h"

namespace earscore {

std::vector<int> indices_of(const Transcription& transcription, const NoteIdList& ids) {
    if (ids.empty()) throw Error("no note is chosen");
    std::set<NoteId> wanted(ids.begin(), ids.end());
    std::vector<int> indices;
    for (int index = 0; index < count(transcription.notes); ++index) {
        if (wanted.erase(transcription.notes[index].id) > 0) indices.push_back(index);
    }
    if (!wanted.empty()) throw Error("there is no note with the id " + std::to_string(*wanted.begin()));
    return indices;
}

std::vector<int> with_strokes(const Transcription& transcription, NoteIdList ids) {
    std::set<std::pair<Staff, Fraction>> signs;
    for (const int index : indices_of(transcription, ids)) {
        const WrittenNote& note = transcription.notes[index];
        if (note.rhythm.ornament != Ornament::none) signs.emplace(note.staff, note.rhythm.onset);
    }
    for (const WrittenNote& note : transcription.notes) {
        if (note.rhythm.role == Role::ornament && signs.contains({note.staff, note.rhythm.onset}))
            ids.push_back(note.id);
    }
    return indices_of(transcription, ids);
}

void check_can_be_written(Transcription& transcription) {
    if (!reopen_unwritable(transcription))
        throw Error("that cannot be written in one beat with the rhythms that you have set there");
}

}  // namespace earscore
