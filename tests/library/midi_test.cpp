#include "midi/midi_events.h"
#include "midi/midi_reader.h"
#include "pieces.h"

namespace earscore {
namespace {

using TrackBytes = std::vector<int>;

std::string midi_file(int type, int division, const std::vector<TrackBytes>& tracks) {
    TrackBytes bytes{'M', 'T', 'h', 'd', 0, 0, 0, 6, 0, type, 0, count(tracks), division >> 8, division & 0xFF};
    for (const TrackBytes& track : tracks) {
        bytes.insert(bytes.end(), {'M', 'T', 'r', 'k', 0, 0, 0, count(track)});
        bytes.insert(bytes.end(), track.begin(), track.end());
    }
    return {bytes.begin(), bytes.end()};
}

const TrackBytes one_note{0, 0x90, 60, 80, 100, 0x80, 60, 0};

TEST(MidiReader, ATempoInOneTrackTimesTheOthers) {
    const TrackBytes conductor{50, 0xFF, 0x51, 3, 0x0F, 0x42, 0x40};  // half as fast, from half a quarter on
    EXPECT_DOUBLE_EQ(read_midi(midi_file(1, 100, {conductor, one_note})).performance.notes.at(0).offset, 0.75);
}

TEST(MidiReader, TheTracksOfTypeTwoFollowEachOther) {
    EXPECT_DOUBLE_EQ(read_midi(midi_file(2, 100, {one_note, one_note})).performance.notes.at(1).onset, 0.5);
}

TEST(MidiReader, SmpteTicksAreFractionsOfASecond) {
    const MidiContents midi = read_midi(midi_file(0, 0xE728, {one_note}));  // 25 frames of 40 ticks
    EXPECT_DOUBLE_EQ(midi.performance.notes.at(0).offset, 0.1);
    EXPECT_FALSE(midi.grid);
}

TEST(MidiReader, RunningStatusAndVelocityZero) {
    const auto notes =
        read_midi(midi_file(0, 100, {{0, 0x90, 60, 80, 0, 64, 70, 100, 60, 0, 100, 64, 0}})).performance.notes;
    ASSERT_EQ(notes.size(), 2U);
    EXPECT_EQ(notes[1].velocity, 70);
    EXPECT_DOUBLE_EQ(notes[1].offset, 1);
}

TEST(MidiReader, ANoteNeverReleasedEndsAtItsKeysNextStrike) {
    const auto notes = read_midi(midi_file(0, 100, {{0, 0x90, 60, 80, 100, 60, 80, 50, 60, 0}})).performance.notes;
    ASSERT_EQ(notes.size(), 2U);
    EXPECT_DOUBLE_EQ(notes[0].offset, 0.5);
    EXPECT_DOUBLE_EQ(notes[1].offset, 0.75);
}

TEST(MidiReader, PianosAreOnePartOtherInstrumentsTheirOwnAndDrumsNone) {
    const TrackBytes violin{0, 0xC1, 40, 0, 0x91, 76, 80, 100, 0x81, 76, 0};
    const TrackBytes second_piano{0, 0x92, 48, 80, 100, 0x82, 48, 0};
    const Performance performance =
        read_midi(midi_file(1, 100, {violin, one_note, second_piano, {0, 0x99, 38, 80}})).performance;
    ASSERT_EQ(performance.parts.size(), 2U);
    EXPECT_EQ(performance.parts[0].program, 40);
    EXPECT_EQ(performance.notes.size(), 3U);
}

TEST(MidiReader, ACutFileGivesTheNotesBeforeTheCut) {
    const std::string whole = midi_file(0, 100, {{0, 0x90, 60, 80, 100, 0x80, 60, 0, 0, 0x90, 62, 80}});
    const MidiContents midi = read_midi(whole.substr(0, whole.size() - 1));
    EXPECT_TRUE(midi.damaged);
    EXPECT_EQ(midi.performance.notes.size(), 1U);
    EXPECT_THROW(read_midi(whole.substr(0, 10)), Error);
    EXPECT_THROW(read_midi(midi_file(0, 0, {one_note})), Error);
}

TEST(MidiWriter, PutsTheBeatsAndBarsOnTheFilesGrid) {
    const Transcription take = transcribe(example_midi, models());
    const MidiContents midi = read_midi(to_midi(take));
    const BeatGrid grid = midi.grid.value_or(BeatGrid{});
    ASSERT_FALSE(grid.beats.empty());
    for (const Beat& beat : take.grid.beats) {
        const Beat& in_file = grid.beat_at(grid.position_at(beat.time) + 0.5);
        EXPECT_NEAR(in_file.time, beat.time, 0.001);
        EXPECT_EQ(in_file.downbeat, beat.downbeat);
    }
    EXPECT_TRUE(
        std::ranges::equal(midi.hands, take.notes, {}, {}, [](const WrittenNote& note) { return note.staff.hand; }));
    EXPECT_EQ(midi.keys.at(0).key, Key{1});
}

TEST(MidiWriter, WrittenTimingIsEven) {
    const MidiContents midi = read_midi(to_midi(transcribe(example_midi, models()), MidiTiming::written));
    const BeatGrid grid = midi.grid.value_or(BeatGrid{});
    ASSERT_FALSE(grid.beats.empty());
    for (const Note& note : midi.performance.notes)
        EXPECT_NEAR(std::remainder(note.onset * grid.tempo() / 60, 0.5), 0, 1e-6);
}

TEST(MidiWriter, StaysBelowTenMillionTicksAtAnyLength) {
    for (const int beats : {600, 15'000, 80'000}) {
        const Transcription take = written({{0, 1}, {Fraction(1, 3) + beats, {2, 3}}});
        for (const std::string& file : {to_midi(take), to_midi(take, MidiTiming::written), to_midi(take.performance)})
            EXPECT_LT(parse_midi(file).events.back().tick, 10'000'000) << beats;
        EXPECT_NEAR(read_midi(to_midi(take)).performance.notes.at(1).onset, take.performance.notes[1].onset, 0.001);
    }
}

TEST(MidiWriter, WithWrittenTimesThePedalIsUpLongEnoughAtTheNewChord) {
    Transcription take = written({{0, 2}, {2, 2, 74}});
    take.performance.pedal = {{1.1, 1.96}, {1.963, 3}};
    const std::vector<Pedal> pedal = read_midi(to_midi(take, MidiTiming::written)).performance.pedal;
    EXPECT_DOUBLE_EQ(pedal.at(0).up, 1);
    EXPECT_NEAR(pedal.at(1).down, 1.05, 0.001);
}

TEST(MidiWriter, OneHandsReleaseComesBeforeTheOthersStrike) {
    const Transcription take = written({{0, 1, 60, Hand::left}, {1, 1, 60}, {2, 1, 60, Hand::left}});
    const std::vector<Note> notes = read_midi(to_midi(take, MidiTiming::written)).performance.notes;
    for (const int note : {0, 1}) {
        EXPECT_LT(notes.at(note).offset, notes.at(note + 1).onset);
        EXPECT_NEAR(notes.at(note).offset, notes.at(note + 1).onset, 0.001);
    }
}

}  // namespace
}  // namespace earscore
