#include <fmt/format.h>

#include "musicxml/printed_score.h"
#include "pieces.h"
#include "posix/read_file.h"

namespace earscore {
namespace {

std::string bars_played(const std::vector<PrintedBar>& bars) {
    PrintedScore printed{.bars = bars};
    for (int bar = 0; bar < count(bars); ++bar) printed.bars[bar].number = std::string(1, static_cast<char>('A' + bar));
    std::string order;
    for (const ScoreBeat& beat : unfold(printed).beats) order += beat.number == 1 ? beat.bar : "";
    return order;
}

TEST(Unfolding, RepeatsAndEndings) {
    EXPECT_EQ(bars_played({{}, {.times = 2}, {}, {.times = 3}}), "ABABCDCDCD");
    EXPECT_EQ(bars_played({{},
                           {.starts_repeat = true},
                           {.endings = {1}},
                           {.times = 2, .endings = {1}},
                           {.endings = {2}},
                           {.times = 2}}),
              "ABCDBEFF");
    EXPECT_EQ(bars_played({{}, {.times = 2, .endings = {1, 2}}, {.endings = {3}}}), "ABABAC");
}

TEST(Unfolding, ADaCapoTakesNoRepeatAndStopsAtTheFine) {
    EXPECT_EQ(bars_played({{}, {.times = 2, .fine = true}, {.starts_repeat = true}, {.times = 2, .da_capo = true}}),
              "ABABCDCDAB");
}

TEST(MusicXml, JumpsTiesGracesAndTranspositionAreFollowed) {
    const UnfoldedScore score =
        unfold(read_musicxml(read_file(EARSCORE_EXAMPLES "/../tests/fuzz/seeds/musicxml-jumps.musicxml")));
    std::string notes;
    for (const ScoreNote& note : score.notes) notes += fmt::format("{}@{}+{} ", note.pitch, note.onset, note.length);
    EXPECT_EQ(notes, "60@0+2 64@2+0 62@2+2 60@4+2 65@6+3 60@10+2 67@12+2 72@12+2 ");
}

TEST(MusicXml, OurOwnScoresReadBackPlainAndCompressed) {
    const Transcription take =
        written({{0, Fraction(1, 3)}, {Fraction(1, 3), Fraction(14, 3), 74}, {5, 1, 40, Hand::left}});
    const std::string musicxml = to_musicxml(notate(take));
    for (const std::string& bytes : {musicxml, to_mxl(musicxml)}) {
        const UnfoldedScore score = unfold(read_musicxml(bytes));
        ASSERT_EQ(score.notes.size(), 3U);
        for (int note = 0; note < 3; ++note) {
            EXPECT_NEAR(score.notes[note].onset, take.notes[note].rhythm.onset.to_double(), 1e-9);
            EXPECT_NEAR(score.notes[note].length, take.notes[note].rhythm.value.to_double(), 1e-9);
        }
    }
}

TEST(MusicXml, ATimewiseScoreIsRead) {
    const std::string part =
        "<part><note><pitch><step>C</step><octave>4</octave></pitch><duration>4</duration></note></part>";
    const std::string bar = "<measure>" + part + part + "</measure>";
    const UnfoldedScore score = unfold(read_musicxml("<score-timewise>" + bar + bar + "</score-timewise>"));
    ASSERT_EQ(score.notes.size(), 4U);
    EXPECT_EQ(std::pair(score.notes[3].onset, score.notes[3].part), std::pair(4.0, 1));
}

TEST(MusicXml, SpaceRoundAValueDoesNotMatter) {
    const std::string note =
        "<note><pitch><step>\n D\n</step><octave> 5 </octave></pitch><duration>1</duration></note>";
    const UnfoldedScore score =
        unfold(read_musicxml("<score-partwise><part><measure>" + note + "</measure></part></score-partwise>"));
    ASSERT_EQ(score.notes.size(), 1U);
    EXPECT_EQ(score.notes[0].pitch, 74);
}

std::string middle_c(int staff) {
    return fmt::format(
        "<note><pitch><step>C</step><octave>4</octave></pitch><duration>1</duration><staff>{}</staff></note>", staff);
}

TEST(MusicXml, ATranspositionOfOneStaffLeavesTheOthers) {
    const auto bar = [](const char* number, int semitones) {
        return fmt::format(
            "<measure><attributes><transpose {}><chromatic>{}</chromatic></transpose></attributes>{}{}</measure>",
            number, semitones, middle_c(1), middle_c(2));
    };
    const std::string part = "<part>" + bar("number='2'", -2) + bar("", 3) + "</part>";
    std::vector<int> pitches;
    for (const ScoreNote& note : unfold(read_musicxml("<score-partwise>" + part + "</score-partwise>")).notes)
        pitches.push_back(note.pitch);
    EXPECT_EQ(pitches, (std::vector{60, 58, 63, 63}));
}

TEST(MusicXml, PartsAreKnownByTheirIdsWhereverTheyStand) {
    const std::string list = "<part-list><score-part id='a'/><score-part id='b'/></part-list>";
    const std::string bar = "<measure><part id='b'>" + middle_c(1) + "</part></measure>";
    const UnfoldedScore score = unfold(read_musicxml("<score-timewise>" + list + bar + "</score-timewise>"));
    ASSERT_EQ(score.notes.size(), 1U);
    EXPECT_EQ(score.notes[0].part, 1);
}

}  // namespace
}  // namespace earscore
