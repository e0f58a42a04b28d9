#include <fmt/format.h>

#include "edit_checks.h"
#include "numeric/indices.h"
#include "pieces.h"

namespace earscore {
namespace {

constexpr int viola_program = 41;

Transcription with_edit(const Transcription& piece, const std::string& edit) {
    return apply(piece, parse_edit(edit), models());
}

/// The example's right hand on one violin, and its left hand on another.
Transcription two_violins() {
    const Transcription piano = complete({.performance = minuet()}, models());
    Performance duo{.notes = piano.performance.notes, .parts = {{40, "Violin 1"}, {40, "Violin 2"}}};
    for (int index = 0; index < count(duo.notes); ++index)
        duo.notes[index].part = piano.notes[index].staff.hand == Hand::left ? 1 : 0;
    return complete({.performance = duo}, models());
}

std::vector<std::string> printed_names(const Transcription& piece) {
    std::vector<std::string> names;
    for (const ScorePart& part : notate(piece).parts) names.push_back(part.name);
    return names;
}

NoteIdList ids_in_part(const Transcription& piece, int part) {
    NoteIdList ids;
    for (const Note& note : piece.performance.notes) {
        if (note.part == part) ids.push_back(note.id);
    }
    return ids;
}

}  // namespace

TEST(PartEdits, AnotherInstrumentKeepsTheRhythmsAndGetsItsNameAndClef) {
    const Transcription before = two_violins();
    const Transcription piece = with_edit(before, R"({"edit":"instrument","part":1,"instrument":"cello"})");
    EXPECT_EQ(printed_names(piece), (std::vector<std::string>{"Violin", "Cello"}));
    EXPECT_EQ(piece.notes, before.notes);
    EXPECT_EQ(notate(piece).parts.front().bars, notate(before).parts.front().bars);
    EXPECT_NE(to_musicxml(notate(piece)).find("<sign>F</sign>"), std::string::npos);
    EXPECT_EQ(printed_names(apply(piece, SetInstrument{1, 40}, models())), printed_names(before));
}

TEST(PartEdits, APianoThatWasTakenForSomethingElseGetsItsTwoHandsBack) {
    const Transcription piano = complete({.performance = minuet()}, models());
    const Transcription guitar = with_edit(piano, R"({"edit":"instrument","instrument":"guitar"})");
    EXPECT_EQ(std::ranges::count(guitar.notes, Staff{0, Hand::left}, &WrittenNote::staff), 0);
    const Transcription again = with_edit(guitar, R"({"edit":"instrument","instrument":"piano"})");
    EXPECT_TRUE(std::ranges::equal(again.notes, piano.notes, {}, &WrittenNote::staff, &WrittenNote::staff));
}

TEST(PartEdits, NotesMakeANewPartAndOneThatIsLeftEmptyGoes) {
    const Transcription before = two_violins();
    const NoteIdList lower = ids_in_part(before, 1);
    Transcription piece =
        apply(before, MoveToPart{.notes = {lower[0], lower[1]}, .new_program = viola_program}, models());
    EXPECT_EQ(printed_names(piece), (std::vector<std::string>{"Violin 1", "Violin 2", "Viola"}));
    EXPECT_NE(to_musicxml(notate(piece)).find("<sign>C</sign>"), std::string::npos);
    piece = apply(piece, MoveToPart{lower, 2}, models());
    EXPECT_EQ(printed_names(piece), (std::vector<std::string>{"Violin", "Viola"}));
    EXPECT_EQ(ids_in_part(complete(from_json(to_json(piece)), models()), 1), lower);
}

TEST(PartEdits, WhatIsNotThereIsRefused) {
    const Transcription piece = two_violins();
    for (const char* edit :
         {R"({"edit":"part","notes":[0],"part":2})", R"({"edit":"part","notes":[0]})",
          R"({"edit":"instrument","part":2,"instrument":"oboe"})", R"({"edit":"instrument","instrument":"kazoo"})"})
        EXPECT_THROW(with_edit(piece, edit), Error) << edit;
    EXPECT_THROW(apply(piece, SetInstrument{0, 128}, models()), Error);
}

TEST(PartEdits, MovedNotesChangeNoFarBarAndLoseNoCorrection) {
    Random random(1);
    Transcription piece = apply(two_violins(), SetInstrument{1, 0}, models());
    for (int round = 0; round < 60; ++round) {
        const Note note = random.pick(piece.performance.notes);
        const DrawnEdit edit =
            round % 3 == 0
                ? DrawnEdit{fmt::format(R"({{"edit":"value","notes":[{}],"quarters":"1/2"}})", note.id), {note.id}}
                : DrawnEdit{fmt::format(R"({{"edit":"part","notes":[{}],"part":{}}})", note.id, 1 - note.part),
                            {note.id}};
        const Transcription edited = with_edit(piece, edit.json);
        EXPECT_EQ(broken_promises(piece, edit, edited), std::vector<std::string>{}) << edit.json;
        piece = edited;
    }
}

}  // namespace earscore
