#include "earscore/editing.h"

#include "earscore/explanation.h"
#include "edit_checks.h"
#include "editing/bar_ranges.h"
#include "inference/note_reading.h"
#include "model/harmony.h"
#include "notation/line_breaks.h"
#include "notation/notate.h"
#include "numeric/indices.h"
#include "pieces.h"

namespace earscore {
namespace {

/// The example three times over: 48 bars of 3/4.
const Transcription& long_minuet() {
    static const Transcription piece = [] {
        const Transcription once = complete({.performance = minuet()}, models());
        const Seconds length = once.grid.time_at(45) + 1.7 - once.grid.time_at(0);
        Transcription thrice;
        for (const int turn : {0, 1, 2}) {
            for (const Note& note : once.performance.notes)
                thrice.performance.notes.push_back({note.onset + turn * length,
                                                    std::min(note.offset, length + 0.9) + turn * length, note.pitch,
                                                    note.velocity});
        }
        return complete(thrice, models());
    }();
    return piece;
}

Transcription after(const Transcription& piece, const char* edit) { return apply(piece, parse_edit(edit), models()); }

/// Of the bars with these numbers, in beats.
std::vector<int> lengths_of(const Transcription& piece, int first, int last) {
    std::vector<int> lengths;
    for (int bar = first; bar <= last; ++bar) lengths.push_back(numbered_bar(piece, bar).beats);
    return lengths;
}

std::vector<NoteRhythm> rhythms_of(const Transcription& piece) {
    std::vector<NoteRhythm> rhythms;
    for (const WrittenNote& note : piece.notes) rhythms.push_back(note.rhythm);
    return rhythms;
}

std::string names_at(const Transcription& piece, Fraction onset) {
    std::string names;
    for (int index = 0; index < count(piece.notes); ++index) {
        if (piece.notes[index].rhythm.onset == onset)
            names += (names.empty() ? "" : " ") +
                     note_name(piece.performance.notes[index].pitch, piece.notes[index].spelling);
    }
    return names;
}

}  // namespace

TEST(Taps, BeyondTheLastBeatLeaveTheBarsBeforeThemAlone) {
    Transcription piece = written({{0, 4}, {4, 3}, {7, 1, 74}, {9, 15, 76}});
    piece.performance.notes[2].offset = piece.performance.notes[3].onset;  // so that a new reading would lengthen it
    piece.grid.beats.resize(9);
    piece = complete(piece, models());
    const Transcription tapped = apply(piece, Hints{.taps = {{9.02, true}, {9.5}, {10.03}}}, models());
    EXPECT_EQ(tapped.notes[2], piece.notes[2]);
}

TEST(Editing, RandomEditsChangeNoFarBarAndLoseNoCorrection) {
    for (const int seed : {1, 2, 3}) {
        Random random(seed);
        Transcription piece = long_minuet();
        int made = 0;
        for (int round = 0; round < 60; ++round) {
            const DrawnEdit edit = draw_edit(piece, random);
            try {
                Transcription edited = apply(piece, parse_edit(edit.json), models());
                EXPECT_EQ(broken_promises(piece, edit, edited), std::vector<std::string>()) << edit.json;
                // Every other time it goes through a file, which must keep all of that.
                piece = round % 2 == 0 ? edited : complete(from_json(to_json(edited)), models());
                EXPECT_EQ(piece.notes, edited.notes) << edit.json;
                ++made;
            } catch (const Error&) {  // NOLINT(bugprone-empty-catch): a slur over one chord, say
            }
        }
        EXPECT_GT(made, 50);
    }
}

TEST(Editing, TheChecksSeeAFarChangeAndALostLock) {
    const Transcription before = after(long_minuet(), R"({"edit":"spell","notes":[250]})");
    Transcription changed = before;
    changed.notes[250].spelling = long_minuet().notes[250].spelling;
    EXPECT_EQ(broken_promises(before, {.notes = {3}}, changed).size(), 2);
}

TEST(Editing, ANoteThatMovesPastAnotherStaysItself) {
    Transcription piece = after(written({{0, 1, 65}, {1, 1, 67}, {2, 2, 69}}), R"({"edit":"add","beside":0})");
    ASSERT_EQ(names_at(piece, 0), "F4 A4");
    for (int step = 0; step < 7; ++step) piece = after(piece, R"({"edit":"move","notes":[3],"semitones":-1})");
    EXPECT_EQ(names_at(piece, 0), "D4 F4");
}

TEST(Editing, ADeletedSlipGivesItsTimeBack) {
    Performance performance = minuet();
    const Transcription clean = complete({.performance = performance}, models());
    const Note quarter = *std::ranges::find(performance.notes, 76, &Note::pitch);  // E5, which opens bar 3
    const Transcription slipped = apply(clean, AddNote{quarter.onset + 0.26, 77, quarter.onset + 0.45}, models());
    const NoteId slip = count(clean.notes);
    EXPECT_EQ(rhythms_of(apply(slipped, DeleteNotes{{slip}}, models())), rhythms_of(clean));
}

TEST(Editing, ALockedValueOutlastsItsNeighbourAndANewMetre) {
    Transcription piece = after(long_minuet(), R"({"edit":"value","notes":[4],"quarters":"3/2"})");
    piece = after(piece, R"({"edit":"delete","notes":[5]})");
    piece = after(piece, R"({"edit":"hints","time-signature":"2/4","shortest":"4"})");
    EXPECT_EQ(piece.notes[4].rhythm.value, Fraction(3, 2));
}

TEST(Editing, ARangeGetsItsOwnSignatureAndFromHereOnStopsAtIt) {
    Transcription piece = after(long_minuet(), R"({"edit":"hints","bars":"5-8","time-signature":"4/4"})");
    EXPECT_EQ(lengths_of(piece, 3, 9), (std::vector{3, 3, 4, 4, 4, 3, 3}));
    piece = after(piece, R"({"edit":"hints","bars":"3-","time-signature":"2/4"})");
    EXPECT_EQ(lengths_of(piece, 2, 9), (std::vector{3, 2, 2, 2, 4, 4, 4, 3}));
}

TEST(Editing, ATempoHoldsFromItsFirstBar) {
    const Transcription piece = after(long_minuet(), R"({"edit":"hints","bars":"9-16","tempo":"58"})");
    const BarSpan bar = numbered_bar(piece, 9);
    EXPECT_NEAR(piece.grid.time_at(bar.end_beat()) - piece.grid.time_at(bar.first_beat), 3 * 60 / 58.0, 0.6);
    EXPECT_NEAR(piece.tempi.at(1).tempo, 58, 5);
}

TEST(Editing, BarLinesGoLaterAndComeBack) {
    const auto move = [](const Transcription& piece, int bar, int beats) {
        return apply(piece, MoveBarLines{bar, beats}, models());
    };
    const Transcription once = move(long_minuet(), 6, 1);
    EXPECT_EQ(lengths_of(once, 4, 7), (std::vector{3, 4, 3, 3}));
    const Transcription twice = move(once, 6, 1);
    EXPECT_EQ(lengths_of(twice, 4, 8), (std::vector{3, 3, 2, 3, 3}));
    EXPECT_EQ(lengths_of(move(move(twice, 7, -1), 6, -1), 1, 40), std::vector(40, 3));
}

TEST(Editing, HalvingKeepsTheSignatureAndTheTaps) {
    const Transcription& piece = long_minuet();
    Hints tapping;
    for (int beat = 12; beat < 21; ++beat) tapping.taps.push_back({piece.grid.time_at(beat) + 0.01});
    const Transcription halved = after(apply(piece, tapping, models()), R"({"edit":"halve"})");
    for (const Tap& tap : tapping.taps) EXPECT_NEAR(std::remainder(halved.grid.position_at(tap.time), 1), 0, 0.01);
    EXPECT_EQ(lengths_of(halved, 1, 20), std::vector(20, 3));
    EXPECT_NEAR(halved.grid.tempo(), piece.grid.tempo() / 2, 4);
    EXPECT_EQ(lengths_of(after(after(piece, R"({"edit":"double"})"), R"({"edit":"halve"})"), 1, 47),
              std::vector(47, 3));
}

TEST(Editing, AnAppendedNoteIsSafeInEveryCall) {
    Transcription piece = long_minuet();
    const std::vector<WrittenNote> before = piece.notes;
    piece.performance.notes.push_back({3.1, 3.4, 81});
    EXPECT_THROW(notate(piece), Error);
    EXPECT_THROW(to_midi(piece), Error);
    EXPECT_THROW(to_tsv(piece), Error);
    EXPECT_THROW(to_piano_roll(piece), Error);
    EXPECT_THROW(explain_bar(piece, 1, models()), Error);
    EXPECT_THROW(explain_omission(piece, models()), Error);
    EXPECT_THROW(bars_of({}), Error);
    for (const Transcription& whole : {complete(piece, models()), complete(from_json(to_json(piece)), models())}) {
        ASSERT_EQ(whole.notes.size(), before.size() + 1);
        EXPECT_TRUE(std::ranges::equal(std::span(whole.notes).last(250), std::span(before).last(250)));
    }
}

TEST(Editing, AWrongEditNamesItsCause) {
    for (const auto& [json, cause] : {std::pair(R"({"edit":"hand","notes":[9999]})", "no note with the id 9999"),
                                      {R"({"edit":"hand","note":[1]})", "takes no \"note\""},
                                      {R"({"edit":"swap"})", "must be one of add, delete"},
                                      {R"({"edit":"hints","bars":"99-","key":"D"})", "no bar 99"},
                                      {R"({"edit":"spell","notes":[0],"name":"F"})", "not a name of the pitch"},
                                      {R"({"edit":"chord","time":1,"label":"H7"})", "is not a chord"},
                                      {R"({"edit":"style","tempo":"60"})", "not an option of the style"}}) {
        try {
            after(long_minuet(), json);
            ADD_FAILURE() << json;
        } catch (const Error& error) {
            EXPECT_NE(std::string(error.what()).find(cause), std::string::npos) << error.what();
        }
    }
}

TEST(Editing, SpannersChordsAndRepeatsReachTheScore) {
    Transcription piece = written({{0, 2, 60}, {2, 2, 62}, {4, 4, 64}, {8, 2, 60}, {10, 2, 62}, {12, 4, 65}});
    for (const char* edit :
         {R"({"edit":"spanner","kind":"slur","notes":[0,1]})", R"({"edit":"spanner","kind":"crescendo","notes":[0,1]})",
          R"({"edit":"chord","time":1,"label":"Bbm7/F"})", R"({"edit":"style","chord-symbols":true})",
          R"({"edit":"repeat","bars":"1-2"})"})
        piece = after(piece, edit);
    EXPECT_EQ(piece.chords.front().label, "Bb:min7/5");
    const Score score = notate(from_json(to_json(piece)));
    const std::vector<Bar>& bars = score.parts.front().bars;
    ASSERT_EQ(bars.size(), 3);
    EXPECT_TRUE(bars[1].repeat_ends && bars[1].ending == 1 && bars[2].ending == 2);
    for (const char* element :
         {"<slur type=\"stop\"", "<wedge type=\"crescendo\"", "minor-seventh", "<repeat direction=\"backward\""})
        EXPECT_NE(to_musicxml(score).find(element), std::string::npos) << element;
}

TEST(Editing, ASlurOutlastsTheNotesAtItsEnds) {
    Transcription piece = after(written({{0, 1, 72}, {1, 1, 74}, {2, 1, 76}, {3, 1, 77}}),
                                R"({"edit":"spanner","kind":"slur","notes":[0,3]})");
    piece = after(after(piece, R"({"edit":"delete","notes":[0]})"), R"({"edit":"hand","notes":[3]})");
    EXPECT_EQ(piece.spanners, (std::vector<Spanner>{{Spanner::Kind::slur, 1, 2}}));
}

TEST(Harmony, LabelsComeBackAsTheyWere) {
    for (const char* label : {"N", "C:maj", "F#:min7/b3", "Bb:7/b7", "Eb:hdim7/b5"})
        EXPECT_EQ(label_of(parse_harmony(label)), label);
    EXPECT_EQ(harte_label("f♯m/A"), "F#:min/b3");
}

TEST(Lines, AnEditLeavesTheOtherLinesAsTheyWere) {
    const Score before = notate_as_played(long_minuet());
    const std::vector<int> breaks = break_into_lines(before, 100);
    ASSERT_GT(breaks.size(), 5);
    const Score score = notate_as_played(after(long_minuet(), R"({"edit":"move","notes":[6],"semitones":1})"));
    EXPECT_EQ(break_into_lines(score, 100, {breaks.begin(), breaks.end()}), breaks);
    EXPECT_NE(line_of(score, 0, breaks[1]), line_of(before, 0, breaks[1]));
    EXPECT_EQ(line_of(score, breaks[1], breaks[2]), line_of(before, breaks[1], breaks[2]));
}

TEST(SequenceRun, TheBeginningDoesNotDependOnTheLength) {
    Random random(1);
    Performance performance;
    for (int note = 0; note < 1500; ++note)
        performance.notes.push_back({0.2 * note, 0.2 * note + 0.1, random.between(50, 80)});
    const NoteReading whole(performance, {}, models());
    performance.notes.resize(1300);
    const NoteReading cut(performance, {}, models());
    for (int note = 0; note < 1000; note += 50)
        EXPECT_NEAR(whole.of(note, note_heads::hand)[0], cut.of(note, note_heads::hand)[0], 0.01);  // as 8 bits round
}

}  // namespace earscore
