#include "model/harmony.h"
#include "pieces.h"
#include "tonality/harmonic_analysis.h"

namespace earscore {
namespace {

using ChordNotes = std::vector<int>;

/// A bar of each voicing, under a tune in eighths that is given once for all of them or not at all.
Transcription block_chords(const std::vector<ChordNotes>& voicings, Key key = {}, const std::vector<int>& tune = {}) {
    std::vector<Written> notes;
    for (int eighth = 0; eighth < 8 * count(voicings); ++eighth) {
        for (const int pitch : eighth % 8 == 0 ? voicings[eighth / 8] : ChordNotes{})
            notes.push_back({Fraction(eighth, 2), 4, pitch, Hand::left});
        if (!tune.empty()) notes.push_back({Fraction(eighth, 2), Fraction(1, 2), tune[eighth % count(tune)]});
    }
    return written(notes, {}, key);
}

std::string symbols_in(const std::vector<ChordChange>& chords) {
    std::string labels;
    for (const ChordChange& change : chords) labels += (labels.empty() ? "" : " ") + change.label;
    return labels;
}

std::vector<ChordChange> all_chords(Transcription piece) {
    const std::vector<BarSpan> bars = bars_of(piece);
    piece.chords.clear();
    return decide_chords(piece, bars, std::vector(bars.size(), true));
}

const std::vector<ChordNotes>& plain_cadence() {
    static const std::vector<ChordNotes> voicings{{48, 52, 55}, {41, 57, 60}, {43, 53, 59, 62}, {48, 52, 55}};
    return voicings;
}

TEST(ChordFinding, PassingNotesMakeNoChords) {
    const std::vector tune{72, 74, 76, 77, 79, 77, 76, 74, 72, 71, 69, 71, 72, 74, 77, 76,
                           74, 72, 71, 72, 74, 76, 77, 74, 76, 74, 72, 71, 72, 74, 76, 72};
    EXPECT_EQ(symbols_in(all_chords(block_chords(plain_cadence(), {}, tune))), "C:maj F:maj G:7 C:maj");
}

TEST(ChordFinding, TransposedMusicGetsTransposedChordsSpelledInItsKey) {
    const auto moved = [](int semitones, int fifths) {
        std::vector<ChordNotes> voicings = plain_cadence();
        for (ChordNotes& voicing : voicings) {
            for (int& pitch : voicing) pitch += semitones;
        }
        return symbols_in(all_chords(block_chords(voicings, {fifths})));
    };
    EXPECT_EQ(moved(1, -5), "Db:maj Gb:maj Ab:7 Db:maj");
    EXPECT_EQ(moved(-1, 5), "B:maj E:maj F#:7 B:maj");
}

TEST(ChordFinding, BorrowedChordsLeanFlatAndLeadingChordsSharp) {
    const auto piece = block_chords({{48, 52, 55}, {44, 51, 60}, {46, 53, 62}, {42, 57, 60, 66}, {43, 50, 59}});
    EXPECT_EQ(symbols_in(all_chords(piece)), "C:maj Ab:maj Bb:maj F#:dim G:maj");
}

TEST(ChordFinding, AChordOutsideAFlatKeyGetsNoDoubleFlats) {
    const auto piece = block_chords({{42, 49, 58}, {47, 54, 63}, {47, 54, 62}, {42, 49, 58}}, {-6});
    EXPECT_EQ(symbols_in(all_chords(piece)), "Gb:maj Cb:maj B:min Gb:maj");
}

TEST(ChordFinding, ABassThatIsAnotherNoteGetsASlash) {
    const auto piece = block_chords({{48, 55, 64}, {47, 55, 62, 67}, {45, 57, 60, 64}});
    EXPECT_EQ(symbols_in(all_chords(piece)), "C:maj G:maj/3 A:min");
}

TEST(ChordFinding, AWaltzWhoseBassAlternatesKeepsItsChord) {
    std::vector<Written> notes;
    for (int beat = 0; beat < 24; ++beat) {
        const bool is_tonic = beat < 6 || beat >= 18;
        const int bass = beat % 6 == 0 ? (is_tonic ? 48 : 50) : 43;
        for (const int pitch : beat % 3 == 0 ? ChordNotes{bass}
                               : is_tonic    ? ChordNotes{55, 60, 64}
                                             : ChordNotes{55, 59, 65})
            notes.push_back({beat, 1, pitch, Hand::left});
    }
    EXPECT_EQ(symbols_in(all_chords(written(notes, {3, 4}))), "C:maj G:7 C:maj");
}

TEST(ChordFinding, ShellVoicingsUnderABluesScaleAreSevenths) {
    const ChordNotes tonic{41, 57, 63};
    const ChordNotes fourth{46, 56, 62};
    const auto piece = block_chords({tonic, fourth, tonic, tonic, fourth, fourth, tonic, {48, 52, 58}}, {-1},
                                    {77, 75, 72, 75, 77, 80, 77, 75, 72, 70, 72, 77});
    EXPECT_EQ(symbols_in(all_chords(piece)), "F:7 Bb:7 F:7 Bb:7 F:7 C:7");
}

TEST(ChordFinding, APickupOfTheTuneAloneHasNoChord) {
    const auto piece = written({{3, 1, 67}, {4, 4, 48}, {4, 4, 52}, {4, 4, 55}, {4, 4, 72}});
    EXPECT_EQ(symbols_in(all_chords(piece)), "N C:maj");
}

TEST(ChordFinding, AChordLastsThroughSilence) {
    const auto piece = block_chords({{48, 52, 55}, {}, {}, {}, {}, {}, {43, 50, 59}});
    const std::vector<ChordChange> chords = all_chords(piece);
    ASSERT_EQ(symbols_in(chords), "C:maj G:maj");
    EXPECT_DOUBLE_EQ(chords.back().time, piece.grid.time_at(24));
}

TEST(ChordFinding, OnlyOpenBarsThatAreNotLockedChange) {
    Transcription piece = block_chords(plain_cadence());
    piece.chords = {
        {piece.grid.time_at(0), "E:min"}, {piece.grid.time_at(8), "Db:7", true}, {piece.grid.time_at(12), "A:min"}};
    EXPECT_EQ(symbols_in(decide_chords(piece, bars_of(piece), {false, true, true, false})), "E:min F:maj Db:7 A:min");
}

TEST(ChordFinding, AnyNotesGetLabelsThatCanBeRead) {
    Random random(5);
    for (int trial = 0; trial < 4; ++trial) {
        for (const ChordChange& change : all_chords(complete({.performance = random_performance(random)}, models())))
            EXPECT_EQ(label_of(parse_harmony(change.label)), change.label);
    }
}

}  // namespace
}  // namespace earscore
