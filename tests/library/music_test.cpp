#include "numeric/steady_path.h"
#include "pieces.h"

namespace earscore {
namespace {

TEST(Fraction, StaysExactAndInLowestTerms) {
    EXPECT_EQ(Fraction(1, 3) + Fraction(1, 6), Fraction(1, 2));
    EXPECT_EQ(Fraction(2, -4).denominator(), 2);
    EXPECT_EQ(Fraction(-1, 2).floor(), -1);
    EXPECT_EQ(Fraction(-1, 2).ceil(), 0);
}

TEST(TimeSignature, CountsTheBeatsThatAMusicianDoes) {
    EXPECT_EQ((TimeSignature{6, 8}.beats()), 2);
    EXPECT_EQ((TimeSignature{2, 2}.beats()), 2);
    EXPECT_EQ((TimeSignature{3, 8}.beats()), 3);
    EXPECT_EQ((TimeSignature{12, 16}.beat_length()), Fraction(3, 4));
}

TEST(BeatGrid, GoesOnAtTheNearestTempoBeyondItsEnds) {
    const BeatGrid grid{{{1.0}, {2.0}, {2.5}}};
    EXPECT_DOUBLE_EQ(grid.position_at(0.5), -0.5);
    EXPECT_DOUBLE_EQ(grid.position_at(2.25), 1.5);
    EXPECT_DOUBLE_EQ(grid.time_at(4), 3.5);
}

TEST(Bars, ReachBackBeforeTheGridForAPickup) {
    const BeatGrid grid{{{1, false, {3, 4}}, {2, true, {3, 4}}, {3, false, {3, 4}}}};
    const std::vector<BarSpan> bars = bars_between(grid, Fraction(-1, 2), 5);
    ASSERT_EQ(bars.size(), 3U);
    EXPECT_EQ(bars[0].first_beat, -2);
    EXPECT_EQ(quarters_at(bars, 4), 6);
}

TEST(Spelling, GivesTheOctaveOfTheLetter) {
    EXPECT_EQ(note_name(60, 0), "C4");
    EXPECT_EQ(note_name(60, 12), "B#3");
    EXPECT_EQ(note_name(59, -7), "Cb4");
    EXPECT_EQ(note_name(0, 0), "C-1");
    EXPECT_EQ(to_string(Key{-2, true}), "G minor");
}

TEST(Pedal, HoldsANoteUntilItRisesOrTheKeyIsStruckAgain) {
    const std::vector<Note> notes =
        sustained_notes({{{0, 0.2, 60}, {0, 0.2, 64}, {1, 1.2, 60}, {3, 3.2, 67}}, {{0.1, 2}}});
    EXPECT_EQ(notes[0].offset, 1);
    EXPECT_EQ(notes[1].offset, 2);
    EXPECT_EQ(notes[3].offset, 3.2);
}

TEST(Limits, HoldForPedalsAndBars) {
    Transcription take{.performance = {{{0, 1, 60}, {40'000, 40'001, 62}}}};
    EXPECT_NO_THROW(check_size(take));
    take.performance.pedal = {{0, 9e6}};
    EXPECT_THROW(check_size(take), Error);
    take.performance.pedal.clear();
    take.grid.beats = {{0, true}, {0.5}};
    EXPECT_NO_THROW(check_size(take));
    take.grid.beats = {{0, true}, {0.05}};
    EXPECT_THROW(check_size(take), Error);
}

TEST(SteadyPath, IgnoresABlipButFollowsALastingChange) {
    Table scores(0, 2);
    for (const float lead : {1.F, 1.F, 1.F, -1.F, 1.F, 1.F, -1.F, -1.F, -1.F}) scores.append(std::array{lead, 0.F});
    EXPECT_EQ(steady_path(scores, 2), (std::vector{0, 0, 0, 0, 0, 0, 1, 1, 1}));
}

TEST(HintText, KeysAsPeopleTypeThem) {
    for (const char* text : {"Bb", "B♭ major", "bb", "B-flat", "b flat major", "BbM", "-2"})
        EXPECT_EQ(parse_key(text), Key{-2}) << text;
    for (const char* text : {"f#m", "F♯ minor", "f sharp min"}) EXPECT_EQ(parse_key(text), (Key{3, true})) << text;
    EXPECT_EQ(parse_key("G#"), Key{-4});
    EXPECT_THROW(parse_key("H major"), Error);
}

TEST(HintText, TheOthers) {
    EXPECT_EQ(parse_time_signature("C"), (TimeSignature{4, 4}));
    EXPECT_EQ(parse_time_signature("cut"), (TimeSignature{2, 2}));
    EXPECT_EQ(parse_time_signature(" 6 / 8"), (TimeSignature{6, 8}));
    EXPECT_THROW(parse_time_signature("3/5"), Error);
    EXPECT_EQ(parse_note_value("16th"), Fraction(1, 4));
    EXPECT_EQ(parse_beats("1,5"), Fraction(3, 2));
    EXPECT_EQ(parse_time("1:30.5"), 90.5);
    EXPECT_EQ(parse_tuplets("3, 5"), (std::vector{3, 5}));
    EXPECT_EQ(parse_instrument("Alto sax"), 65);
    EXPECT_THROW(parse_tempo("0"), Error);
}

TEST(HintText, ASpaceBetweenDigitsDoesNotJoinThem) {
    for (const char* text : {"1 1/2", "1½", "1 ½", "3/2"}) EXPECT_EQ(parse_beats(text), Fraction(3, 2)) << text;
    EXPECT_EQ(parse_time_signature("6 8"), (TimeSignature{6, 8}));
    EXPECT_EQ(parse_tuplets("3 5"), (std::vector{3, 5}));
    EXPECT_THROW(parse_time("1 30"), Error);
    EXPECT_THROW(parse_tempo("3 60"), Error);
}

TEST(HintText, TypesetAndSpokenFormsAreUnderstood) {
    for (const char* text : {"¾", "3⁄4", "3/4 time"})
        EXPECT_EQ(parse_time_signature(text), (TimeSignature{3, 4})) << text;
    for (const char* text : {"𝄵", "¢"}) EXPECT_EQ(parse_time_signature(text), (TimeSignature{2, 2})) << text;
    for (const char* text : {"2 flats", "2♭", "−2", "Bb:maj", "B♭\u00A0major"})
        EXPECT_EQ(parse_key(text), Key{-2}) << text;
    EXPECT_EQ(parse_key("3#"), Key{3});
    EXPECT_EQ(parse_time("1m30s"), 90);
    EXPECT_EQ(parse_time(".5 sec"), 0.5);
    EXPECT_EQ(parse_tempo("~120"), 120);
    EXPECT_EQ(parse_instrument("Clarinet in B♭"), 71);
    EXPECT_THROW(parse_time(""), Error);
}

}  // namespace
}  // namespace earscore
