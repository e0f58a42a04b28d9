#include "quantising/quantise.h"

#include <map>

#include "quantising/line.h"
#include "quantising/swing.h"

namespace earscore {

void decide_rhythms(Transcription& transcription, const NoteReading& reading, const QuantisingTerms& terms) {
    std::vector<WrittenNote>& written = transcription.notes;
    std::map<Staff, std::vector<int>> lines;
    for (const int note : reading_order(reading.chords)) lines[written[note].staff].push_back(note);
    std::vector<NoteRhythm> rhythms;
    for (const WrittenNote& note : written) {
        rhythms.push_back(note.rhythm);
        if (note.undecided.has(NoteField::role)) rhythms.back() = {note.rhythm.onset, note.rhythm.value};
    }
    std::vector<Seconds> least_ends(written.size());
    for (const auto& [staff, notes] : lines) {
        const Line line{notes, transcription.performance, transcription.grid, reading, written, transcription.hints,
                        terms};
        Line without_roles = line;
        // A note whose place or value is settled is no part of an ornament.
        std::erase_if(without_roles.notes, [&](int note) {
            return !line.is_open(note, NoteField::role) || !line.is_open(note, NoteField::onset) ||
                   !line.is_open(note, NoteField::value);
        });
        find_ornaments(without_roles, rhythms, least_ends);
        place_onsets(line, rhythms);
        choose_values(line, least_ends, rhythms);
    }
    for (std::size_t note = 0; note < written.size(); ++note) {
        written[note].rhythm = rhythms[note];
        if (rhythms[note].role != Role::principal) written[note].rhythm.value = 0;
    }
    even_out_swing(transcription);
    for (WrittenNote& note : written) note.undecided.remove({NoteField::role, NoteField::onset, NoteField::value});
}

}  // namespace earscore
