#include "editing/part_edits.h"

#include "earscore/error.h"
#include "editing/chosen_notes.h"
#include "model/instruments.h"
#include "model/linking.h"
#include "model/reopening.h"
#include "numeric/indices.h"

namespace earscore {
namespace {

constexpr int lowest_in_right_hand = 60;

void check_part(const Transcription& transcription, int part) {
    if (part < 0 || part >= count(transcription.performance.parts))
        throw Error("there is no part " + std::to_string(part) + "; the first is 0");
}

void check_program(int program) {
    if (program < 0 || program > 127) throw Error("a General MIDI program must be from 0 to 127");
}

/// A style that prints one part may have named it by what has now changed.
void show_all_parts(Transcription& transcription) { transcription.style.erase("part"); }

/// With its pedal, bends and marks. It has no notes.
void remove_part(Transcription& transcription, int gone) {
    const auto renumber = [gone](auto& items, const auto& part_of) {
        std::erase_if(items, [&](auto& item) { return part_of(item) == gone; });
        for (auto& item : items) part_of(item) -= part_of(item) > gone ? 1 : 0;
    };
    const auto own = [](auto& item) -> int& { return item.part; };
    const auto of_staff = [](auto& item) -> int& { return item.staff.part; };
    Performance& performance = transcription.performance;
    renumber(performance.notes, own);
    renumber(transcription.bends, own);
    renumber(transcription.dynamics, own);
    renumber(transcription.notes, of_staff);
    renumber(transcription.clefs, of_staff);
    std::erase_if(performance.pedal, [&](const Pedal& span) { return span.part == gone; });
    for (Pedal& span : performance.pedal) {
        if (span.part && *span.part > gone) --*span.part;
    }
    performance.parts.erase(performance.parts.begin() + gone);
    show_all_parts(transcription);
}

}  // namespace

void make_edit(Transcription& transcription, const SetInstrument& edit) {
    check_part(transcription, edit.part);
    check_program(edit.program);
    std::vector<Part>& parts = transcription.performance.parts;
    Part& part = parts[edit.part];
    if (part.program == edit.program) return;
    const bool has_other_staves = style_of(part.program).staves != style_of(edit.program).staves;
    if (program_named(part.name)) part.name.clear();
    part.program = edit.program;
    number_equal_parts(parts);
    if (transcription.style.contains("part") && transcription.style["part"] != std::to_string(edit.part + 1))
        show_all_parts(transcription);
    std::erase_if(transcription.clefs, [&](const ClefChange& change) { return change.staff.part == edit.part; });
    link_notes(transcription);
    for (WrittenNote& note : transcription.notes) {
        if (note.staff.part != edit.part) continue;
        note.reopen({NoteField::marks});
        if (!has_other_staves) continue;
        note.reopen(rhythm_fields);
        note.reopen({NoteField::hand});
    }
}

void make_edit(Transcription& transcription, const MoveToPart& edit) {
    Performance& performance = transcription.performance;
    const std::vector<int> chosen = with_strokes(transcription, edit.notes);
    if (edit.new_program) {
        check_program(*edit.new_program);
        performance.parts.push_back({*edit.new_program});
    }
    const int part = edit.new_program ? count(performance.parts) - 1 : edit.part;
    check_part(transcription, part);
    const auto has_notes = [&](int one) { return std::ranges::count(performance.notes, one, &Note::part) > 0; };
    const bool was_silent = !has_notes(part);
    const bool has_a_singer = transcription.lineup == Lineup::song || transcription.lineup == Lineup::singing;

    std::vector<int> moved;
    std::vector<WrittenNote> before;
    for (const int index : chosen) {
        WrittenNote& note = transcription.notes[index];
        if (note.staff.part == part) continue;
        moved.push_back(index);
        before.push_back(note);
        performance.notes[index].part = part;
        note.staff = {part, has_two_staves(performance, part) && performance.notes[index].pitch < lowest_in_right_hand
                                ? Hand::left
                                : Hand::right};
        if (has_a_singer) note.melody = style_of(performance.parts[part].program).is_sung();
        if (note.rhythm.role == Role::grace) note.rhythm.role = Role::principal;
        note.locked.remove({NoteField::hand, NoteField::voice});
        note.reopen({NoteField::onset, NoteField::value});
        if (was_silent) note.reopen({NoteField::marks});
    }
    reopen_after_leaving(transcription, before);
    reopen_after_arrival(transcription, moved);
    check_can_be_written(transcription);

    const int parts = count(performance.parts);
    for (int left = parts - 1; left >= 0; --left) {
        const auto was_its = [&](const WrittenNote& note) { return note.staff.part == left; };
        if (std::ranges::any_of(before, was_its) && !has_notes(left)) remove_part(transcription, left);
    }
    if (edit.new_program || count(performance.parts) < parts) number_equal_parts(performance.parts);
}

}  // namespace earscore
