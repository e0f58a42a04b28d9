#include <cmath>

#include "hearing/filter_bank.h"
#include "numeric/rounding.h"
#include "pieces.h"
#include "players/band_beats.h"
#include "players/band_chords.h"
#include "players/ensemble.h"
#include "players/lineup.h"
#include "players/stray_pedal.h"
#include "players/sung_notes.h"
#include "players/tuning_up.h"

namespace earscore {
namespace {

constexpr int violin = 40;
constexpr int cello = 42;
constexpr int clarinet = 71;

/// Half a second for each pitch, with no breath between them.
std::vector<SungFrame> singing(const std::vector<double>& pitches) {
    std::vector<SungFrame> frames(10);
    for (const double pitch : pitches) {
        for (int frame = 0; frame < 25; ++frame)
            frames.push_back({frame == 0 ? 0.9F : 0, 0.95F, static_cast<float>(pitch)});
    }
    frames.resize(frames.size() + 10);
    return frames;
}

/// Half a minute, beginning on the last beat of a bar.
std::vector<PulseFrame> drumming(int frames_a_beat, int bar) {
    std::vector<PulseFrame> frames(1500);
    for (int beat = 0; 5 + beat * frames_a_beat < count(frames); ++beat)
        frames[5 + beat * frames_a_beat] = {0.9F, beat % bar == 1 ? 0.8F : 0.02F};
    return frames;
}

void add_line(std::vector<TimbredNote>& notes, const std::vector<int>& pitches, Timbre timbre) {
    for (int index = 0; index < count(pitches); ++index) {
        TimbredNote& heard = notes.emplace_back(TimbredNote{{0.5 * index, 0.5 * index + 0.52, pitches[index]}});
        heard.timbres.at(static_cast<std::size_t>(timbre)) = 0.9F;
    }
    std::ranges::stable_sort(notes, {}, [](const TimbredNote& heard) { return heard.note.onset; });
}

std::vector<int> pitches_in_part(const std::vector<Note>& notes, int part = 0) {
    std::vector<int> pitches;
    for (const Note& note : notes) {
        if (note.part == part) pitches.push_back(note.pitch);
    }
    return pitches;
}

TEST(Singing, SyllablesOnOnePitchAreNotesOfTheirOwn) {
    const std::vector<Note> notes = sung_notes(singing({60, 60, 60, 62}));
    EXPECT_EQ(pitches_in_part(notes), (std::vector{60, 60, 60, 62}));
    EXPECT_NEAR(notes.at(1).onset, 0.7, 0.005);
    EXPECT_LE(notes.at(0).offset, notes.at(1).onset);
}

TEST(Singing, AFlatSingerKeepsTheIntervalsThatWereMeant) {
    const std::vector<int> tune{60, 62, 64, 65, 67, 65, 64, 62, 60, 64, 67, 64, 60, 62, 64, 60};
    std::vector<double> sung;
    for (int index = 0; index < count(tune); ++index) sung.push_back(tune[index] - (index % 4 == 3 ? 0.56 : 0.3));
    EXPECT_EQ(pitches_in_part(sung_notes(singing(sung))), tune);
}

TEST(BandBeats, FindTheTempoTheMetreAndThePickup) {
    for (const int bar : {3, 4}) {
        const BeatGrid grid = band_beats(drumming(25, bar), 10).value_or(BeatGrid{});
        ASSERT_EQ(grid.beats.size(), 60);
        EXPECT_NEAR(grid.tempo(), 120, 0.1);
        EXPECT_NEAR(grid.beats[0].time, 10.1, 0.005);
        for (int beat = 0; beat < count(grid.beats); ++beat) {
            EXPECT_EQ(grid.beats[beat].downbeat, beat % bar == 1);
            EXPECT_EQ(grid.beats[beat].signature, (TimeSignature{bar, 4}));
        }
    }
}

TEST(BandBeats, ObeyHintsAndNeedAPulse) {
    const Hints hints{.time_signature = TimeSignature{6, 8}, .tempo = 60};
    const BeatGrid grid = band_beats(drumming(25, 4), 0, hints).value_or(BeatGrid{});
    ASSERT_FALSE(grid.beats.empty());
    EXPECT_NEAR(grid.tempo(), 60, 0.1);
    EXPECT_EQ(grid.beats[3].signature, hints.time_signature);
    EXPECT_FALSE(band_beats(std::vector<PulseFrame>(1500), 0));
    EXPECT_FALSE(band_beats(std::vector<PulseFrame>(1), 0));
}

TEST(BandChords, ChangeOnBeatsAndAreSpeltInTheKey) {
    const Transcription piece = written({{0, 4}, {4, 4}}, {}, {.fifths = -1});  // from 1 s to 5 s
    PlayerEvidence evidence;
    evidence.chords = Table(64, heard_chord_count);
    constexpr int b_flat_major = 10 * heard_chord_kinds.size();
    constexpr int d_minor = 2 * heard_chord_kinds.size() + 1;
    for (int row = 0; row < evidence.chords.rows(); ++row)
        evidence.chords[row][row < 36 && row != 20 ? b_flat_major : d_minor] = PlayerEvidence::frames_a_chord_row;
    EXPECT_EQ(band_chords(evidence, 0, piece), (std::vector<ChordChange>{{1, "Bb:maj"}, {3, "D:min"}}));
}

TEST(Ensembles, LinesHoldTogetherThroughACrossing) {
    const std::vector rising{60, 62, 64, 65, 69, 71, 72, 74};
    const std::vector falling{74, 72, 71, 69, 65, 64, 62, 60};
    std::vector<TimbredNote> notes;
    add_line(notes, rising, Timbre::clarinet);
    add_line(notes, falling, Timbre::violin);
    const Performance duo = parts_for(notes, std::array{clarinet, violin});
    EXPECT_EQ(pitches_in_part(duo.notes, 0), rising);
    EXPECT_EQ(pitches_in_part(duo.notes, 1), falling);
}

TEST(Ensembles, PlayersAreCountedAndNamed) {
    std::vector<TimbredNote> notes;
    add_line(notes, {76, 77, 79, 77, 76, 74}, Timbre::violin);
    add_line(notes, {67, 69, 71, 69, 67, 65}, Timbre::violin);
    add_line(notes, {48, 41, 43, 45, 48, 43}, Timbre::cello);
    const std::vector<int> players = find_players(notes);
    ASSERT_EQ(players, (std::vector{violin, violin, cello}));
    const Performance trio = parts_for(notes, players);
    EXPECT_EQ(trio.parts[1].name, "Violin 2");
    EXPECT_EQ(pitches_in_part(trio.notes, 1), (std::vector{67, 69, 71, 69, 67, 65}));
}

TEST(Ensembles, AUnisonIsWrittenInBothPartsAndARestIsNot) {
    const std::vector upper{72, 71, 69, 71, 72, 69, 67, 69, 71, 72, 74, 72};
    const std::vector lower{64, 62, 60, 62, 64, 65, 67, 65, 62, 64, 65, 64};
    const auto lower_part = [&](int sixth) {
        std::vector<TimbredNote> notes;
        add_line(notes, lower, Timbre::violin);
        notes.erase(notes.begin() + 6);
        std::vector<int> above = upper;
        above[6] = sixth;
        add_line(notes, above, Timbre::violin);
        const Performance duo = parts_for(notes, std::array{violin, violin});
        EXPECT_EQ(pitches_in_part(duo.notes, 0), above);
        return pitches_in_part(duo.notes, 1);
    };
    EXPECT_EQ(lower_part(67), lower);
    EXPECT_EQ(lower_part(74).size(), lower.size() - 1);
}

TEST(TuningUp, IsLongOpenStringsBeforeASilence) {
    const auto before_a_scale = [](std::vector<Note> notes, Seconds start) {
        for (int step = 0; step < 16; ++step)
            notes.push_back({start + step / 2.0, start + step / 2.0 + 0.5, 60 + step});
        return notes_of_tuning_up(notes);
    };
    const std::vector<Note> tuning{{0, 3, 69}, {3.5, 6, 69}, {3.5, 6, 62}, {6, 8, 55}, {6, 8, 62}};
    EXPECT_EQ(before_a_scale(tuning, 11), 5);
    EXPECT_EQ(before_a_scale(tuning, 8), 0);
    EXPECT_EQ(before_a_scale({{0, 4, 57}, {0, 4, 64}, {0, 4, 69}}, 6), 0);  // an opening chord
    EXPECT_EQ(before_a_scale({{0, 2, 69}, {2, 4, 68}, {4, 6, 69}}, 9), 0);  // a slow motto
}

TEST(Lineups, AGuitarInStrictTimeIsNoBand) {
    const Performance heard{.notes = {{0, 1, 52}, {1, 2, 55}, {2, 3, 59}}};
    PlayerEvidence evidence{.speech = std::vector<float>(200), .timbres = std::vector<TimbreShares>(3)};
    for (TimbreShares& shares : evidence.timbres) shares.at(static_cast<std::size_t>(Timbre::guitar)) = 0.9F;
    evidence.lineups.at(static_cast<std::size_t>(Lineup::solo)) = 0.3;
    evidence.lineups.at(static_cast<std::size_t>(Lineup::band)) = 0.7;
    const Casting casting = cast_players(heard, evidence, {}, {});
    EXPECT_EQ(casting.lineup, Lineup::solo);
    EXPECT_EQ(timbre_of(casting.performance.parts.at(0).program), Timbre::guitar);
}

TEST(Lineups, TuningUpIsNotLeftOutInSilence) {
    const Performance heard{.notes = {{0, 2, 69}, {2.5, 5, 69}, {9, 9.5, 71}, {9.5, 10, 73}, {10, 10.5, 78}}};
    PlayerEvidence evidence{.speech = std::vector<float>(600), .timbres = std::vector<TimbreShares>(5)};
    for (TimbreShares& shares : evidence.timbres) shares.at(static_cast<std::size_t>(Timbre::violin)) = 0.9F;
    evidence.lineups.at(static_cast<std::size_t>(Lineup::solo)) = 1;
    const Casting casting = cast_players(heard, evidence, {}, {});
    EXPECT_EQ(pitches_in_part(casting.performance.notes), (std::vector{71, 73, 78}));
    EXPECT_EQ(casting.end_of_tuning_up, 9);
}

TEST(Lineups, APianoLosesOnlyWhatWasSpoken) {
    const Performance heard{.notes = {{0.2, 0.3, 51}, {2, 3, 60}, {2, 3, 64}}};
    PlayerEvidence evidence{.speech = std::vector<float>(200), .timbres = std::vector<TimbreShares>(3)};
    std::fill_n(evidence.speech.begin(), 50, 0.9F);
    evidence.lineups.front() = 1;
    const Casting casting = cast_players(heard, evidence, {}, {});
    EXPECT_EQ(casting.lineup, Lineup::piano);
    EXPECT_EQ(pitches_in_part(casting.performance.notes), (std::vector{60, 64}));
}

TEST(StrayPedal, DabsGoAndRealPedallingStays) {
    Performance dabbed{.notes = {{0, 1, 60}, {4, 4.1, 62}, {20, 21, 64}}, .pedal = {{4.05, 4.3}, {20.1, 22}}};
    Performance pedalled = dabbed;
    pedalled.pedal.front().up = 6;
    drop_stray_pedal(dabbed);
    drop_stray_pedal(pedalled);
    EXPECT_TRUE(dabbed.pedal.empty());
    EXPECT_EQ(dabbed.notes[1].offset, 4.3);
    EXPECT_EQ(pedalled.pedal.size(), 2);
}

}  // namespace
}  // namespace earscore
