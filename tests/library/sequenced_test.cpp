// A sequenced file keeps its bars, tempi, keys and lengths.

#include "midi/midi_reader.h"
#include "pieces.h"
#include "sequence.h"

namespace earscore {
namespace {

using Track = SequenceTrack;

std::string summary_of(const Transcription& transcription) { return Outputs(transcription).summary(); }

/// Eight bars of a waltz in F, after a pickup of so many ticks.
Track waltz(int pickup) {
    constexpr std::array tune{69, 72, 77, 76, 74, 70, 67, 65};
    Track track = Track().meta(0, 0x59, {'\xFF', 0}).note(0, pickup, 60);
    for (int bar = 0; bar < 8; ++bar) {
        const int start = pickup + 3 * quarter * bar;
        const bool is_dominant = bar == 3 || bar == 5 || bar == 6;
        track.note(start, (bar == 7 ? 3 : 2) * quarter, tune.at(bar))
            .note(start, (bar == 7 ? 3 : 1) * quarter, is_dominant ? 36 : 41);
        if (bar == 7) break;
        track.note(start + 2 * quarter, quarter, 72);
        for (const int beat : {1, 2})
            track.note(start + beat * quarter, quarter, is_dominant ? 58 : 57)
                .note(start + beat * quarter, quarter, 60);
    }
    return track;
}

void expect_waltz(const Track& track, Fraction pickup) {
    const Transcription take = transcribed(sequence({track}));
    EXPECT_EQ(summary_of(take), "F major, 3/4, 120 beats a minute, 8 bars");
    const Score score = notate(take);
    EXPECT_EQ(score.parts.at(0).bars.at(0).signature, (TimeSignature{3, 4}));
    EXPECT_EQ(score.parts.at(0).bars.at(0).start, Fraction(3) - pickup);
}

TEST(SequencedPickup, IsAShortFirstBar) {
    expect_waltz(waltz(quarter).signature(0, {1, 4}).signature(quarter, {3, 4}), 1);
    expect_waltz(waltz(quarter / 2).signature(0, {1, 8}).signature(quarter / 2, {3, 4}), {1, 2});
    const UnfoldedScore score =
        read_midi_score(sequence({waltz(quarter).signature(0, {1, 4}).signature(quarter, {3, 4})}));
    EXPECT_EQ(score.beats.at(0).bar, "0");
    EXPECT_EQ(score.beats.at(1).bar, "1");
}

TEST(SequencedPickup, IsFoundThoughTheFilesBarsStartOnIt) {
    expect_waltz(waltz(quarter).signature(0, {3, 4}), 1);
    expect_waltz(waltz(quarter / 2).signature(0, {3, 4}), {1, 2});
}

TEST(SequencedPickup, IsNotInventedInChangingMetre) {
    const MidiContents midi = read_midi(sequence(
        {Track().signature(0, {3, 4}).signature(3 * quarter, {4, 4}).signature(7 * quarter, {3, 4}).scale(0, 0)}));
    EXPECT_FALSE(midi.states_pickup);
}

TEST(SequencedLengths, AreKeptWithTheirRestsWhateverTheGate) {
    const std::vector<std::pair<Fraction, Fraction>> tune{{0, 1}, {1, 1}, {2, {1, 2}}, {{5, 2}, {1, 2}},  {3, 2},
                                                          {6, 1}, {8, 1}, {9, {3, 2}}, {{21, 2}, {1, 2}}, {12, 1},
                                                          {15, 4}};
    for (const auto& [percent, gap] : {std::pair(100, 0), {100, 1}, {95, 1}, {100, 40}, {80, 0}}) {
        Track flute = Track().signature(0, {3, 4}).program(0, 0, 73);
        for (int step = 0; const auto& [onset, value] : tune)
            flute.note(static_cast<int>((onset * quarter).floor()),
                       static_cast<int>((value * quarter).floor()) * percent / 100 - gap, 67 + 5 * step++ % 12);
        const Transcription take = transcribed(sequence({flute}));
        for (int note = 0; note < count(tune); ++note)
            EXPECT_EQ(take.notes.at(note).rhythm.value, tune[note].second) << percent << "% less " << gap;
    }
}

TEST(SequencedLengths, ASixteenthOffEveryLongNoteIsNoRest) {
    Track flute = Track().signature(0, {2, 4}).program(0, 0, 73);
    for (int bar = 0; bar < 4; ++bar) flute.note(2 * quarter * bar, 7 * quarter / 4, 72 + 2 * bar);
    for (const WrittenNote& note : transcribed(sequence({flute})).notes) EXPECT_EQ(note.rhythm.value, 2);
}

TEST(SequencedLengths, TheLastBarHasItsOwnTempoAndSignature) {
    Track jig = Track().signature(0, {6, 8}).signature(6 * quarter, {2, 4}).note(6 * quarter, 2 * quarter, 72);
    for (int eighth = 0; eighth < 12; ++eighth) jig.note(eighth * quarter / 2, quarter / 2, 72 + eighth % 3 * 2);
    const Score score = notate(transcribed(sequence({jig})));
    const std::vector<Bar>& bars = score.parts.at(0).bars;
    ASSERT_EQ(bars.size(), 3U);
    EXPECT_EQ(bars[0].marks.at(0).number, 80);
    EXPECT_EQ(bars[2].marks.at(0).number, 120);
}

TEST(SequencedKeys, AnExcerptHasItsOwn) {
    const std::string file = sequence({Track()
                                           .signature(0, {2, 4})
                                           .meta(0, 0x59, {1, 0})
                                           .scale(0, 0, 67)
                                           .meta(8 * quarter, 0x59, {'\xFD', 0})
                                           .scale(8 * quarter, 0, 63)});
    for (const std::string& input : {file, to_json(transcribed(file))}) {
        const Transcription second = transcribed(input, {.from = 4});
        EXPECT_EQ(summary_of(second), "E-flat major, 2/4, 120 beats a minute, 4 bars");
        EXPECT_EQ(second.keys.size(), 1U);
        EXPECT_EQ(transcribed(input, {.to = 4}).keys.size(), 1U);
    }
}

}  // namespace
}  // namespace earscore
