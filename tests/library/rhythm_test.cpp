#include "earscore/rhythm.h"

#include <cmath>

#include "inference/note_reading.h"
#include "inference/returning_passages.h"
#include "metre/beat_tracking.h"
#include "metre/metrical_level.h"
#include "metre/swing_feel.h"
#include "metre/true_grid.h"
#include "numeric/indices.h"
#include "numeric/rounding.h"
#include "pieces.h"
#include "quantising/swing.h"
#include "voicing/hands.h"

namespace earscore {
namespace {

Transcription minuet_with(const Hints& hints) { return complete({.performance = minuet()}, models(), hints); }

std::vector<Tap> taps_of(const BeatGrid& grid, int every) {
    std::vector<Tap> taps;
    for (int beat = 0; beat < count(grid.beats); beat += every) taps.push_back({grid.beats[beat].time + 0.013});
    return taps;
}

TEST(Stages, EachWorksOnItsOwn) {
    const Performance performance = minuet();
    const BeatGrid grid = track_beats(performance, models());
    EXPECT_EQ(grid.beats.size(), 48U);
    EXPECT_TRUE(grid.beats.front().downbeat);
    EXPECT_EQ(find_time_signatures(performance, beat_times(grid), models()).beats.at(10).signature.beats(), 3);
    EXPECT_EQ(find_keys(performance, models()).at(0).key, Key{1});
    const std::vector<Hand> hands = assign_hands(performance, models());
    for (int note = 0; note < count(hands); ++note) {
        const int pitch = performance.notes[note].pitch;
        if (pitch == 62) continue;
        EXPECT_EQ(hands[note], pitch > 62 ? Hand::right : Hand::left) << note;
    }
    for (const NoteRhythm& rhythm : quantise(performance, grid, hands, models()))
        EXPECT_LE(rhythm.onset.denominator(), 2);
}

TEST(Stages, OneNoteGetsNoKeySignature) {
    EXPECT_EQ(find_keys({.notes = {{1, 1.5, 60}}}, models()).at(0).key.fifths, 0);
}

TEST(Stages, VelocityDoesNotSwayHandsOrKeys) {
    Performance shaken = minuet();
    Random random(1);
    for (Note& note : shaken.notes) note.velocity = random.between(1, 127);
    EXPECT_EQ(assign_hands(shaken, models()), assign_hands(minuet(), models()));
    EXPECT_EQ(find_keys(shaken, models()).at(0).key, Key{1});
}

TEST(Hands, ARunDoesNotHopForADoubtfulNoteButChangesForSureOnes) {
    Performance scale;
    for (int step = 0; step < 8; ++step) scale.notes.push_back({0.1 * step, 0.1 * (step + 1), 68 - 2 * step});
    NoteReading reading(scale, {}, models());
    for (int note = 0; const float left : {0.1F, 0.1F, 0.7F, 0.1F, 0.1F, 0.95F, 0.95F, 0.95F})
        std::ranges::copy(std::array{1 - left, left}, note_heads::hand.of(reading.heads[note++]).begin());
    using enum Hand;
    EXPECT_EQ(decide_hands(scale, reading), (std::vector{right, right, right, right, right, left, left, left}));
}

TEST(Stages, APieceStartedLaterIsWrittenTheSame) {
    Performance later = minuet();
    for (Note& note : later.notes) {
        note.onset += 200;
        note.offset += 200;
    }
    EXPECT_EQ(to_musicxml(notate(complete({.performance = later}, models()))), to_musicxml(notate(minuet_with({}))));
}

TEST(Hints, EveryBarHasTheGivenSignature) {
    for (const TimeSignature signature : {TimeSignature{4, 4}, {6, 8}, {5, 4}, {7, 8}, {2, 2}, {1, 4}, {11, 8}}) {
        for (const BarSpan& bar : bars_of(minuet_with({.time_signature = signature})))
            EXPECT_EQ(bar.signature, signature);
    }
}

TEST(Hints, TheTempoPicksTheLevel) {
    for (const double tempo : {40.0, 120.0, 220.0})
        EXPECT_NEAR(std::log(minuet_with({.tempo = tempo}).grid.tempo() / tempo), 0, 0.25);
}

TEST(Hints, AnyTempoIsObeyed) {
    for (const double tempo : {20.0, 45.0, 300.0, 500.0})
        EXPECT_NEAR(std::log(track_beats(minuet(), models(), {.tempo = tempo}).tempo() / tempo), 0, 0.3) << tempo;
}

TEST(Hints, ALongPickupGetsABarThatHoldsIt) {
    const BeatGrid grid = track_beats(minuet(), models(), {.pickup = 3});
    EXPECT_EQ(std::ranges::find(grid.beats, true, &Beat::downbeat) - grid.beats.begin(), 3);
}

TEST(Hints, TheSplitDividesTheHands) {
    const Transcription take = complete({.performance = minuet()}, models(), {.split = 72});
    for (int note = 0; note < count(take.notes); ++note)
        EXPECT_EQ(take.notes[note].staff.hand == Hand::right, take.performance.notes[note].pitch >= 72);
}

TEST(Keys, SixSharpsOrFlatsAreChosenByWhereTheMusicLeans) {
    const auto key_with = [](int altered, int by) {
        Performance performance = minuet();
        for (int note = 0; note < count(performance.notes); ++note) {
            int& pitch = performance.notes[note].pitch;
            pitch += (pitch % 12 == altered && note > 30 && note < 85 ? by : 0) - 1;
        }
        return find_keys(performance, models()).front().key.fifths;
    };
    EXPECT_EQ(key_with(11, -1), 6);  // towards the minor: F-sharp minor, not G-flat minor
    EXPECT_EQ(key_with(0, 1), -6);   // towards the dominant: D-flat major, not C-sharp major
}

TEST(Hints, ThePickupSetsTheFirstBarLine) {
    for (const Fraction pickup : {Fraction(0), Fraction(1), Fraction(2), Fraction(1, 2), Fraction(3, 2)}) {
        const Transcription take = minuet_with({.time_signature = {{3, 4}}, .pickup = pickup});
        EXPECT_EQ(bars_of(take).front().end_beat() - first_onset(take), pickup == 0 ? 3 : pickup);
    }
}

TEST(Hints, TappedBeatsAreTheBeats) {
    const std::vector<Tap> taps = taps_of(minuet_with({}).grid, 1);
    const BeatGrid grid = minuet_with({.taps = taps}).grid;
    ASSERT_EQ(grid.beats.size(), taps.size());
    for (int beat = 0; beat < count(taps); ++beat) EXPECT_EQ(grid.beats[beat].time, taps[beat].time);
}

TEST(Hints, SlowTapsAreDownbeats) {
    const std::vector<Tap> taps = taps_of(minuet_with({}).grid, 3);
    const BeatGrid grid = minuet_with({.taps = taps}).grid;
    std::vector<Seconds> downbeats;
    for (const Beat& beat : grid.beats) {
        if (beat.downbeat) downbeats.push_back(beat.time);
    }
    ASSERT_EQ(downbeats.size(), taps.size());
    for (int bar = 0; bar < count(taps); ++bar) EXPECT_EQ(downbeats[bar], taps[bar].time);
    EXPECT_EQ(grid.beats.size(), 48U);
}

TEST(Hints, ShortestValueAndTupletsHoldForAnyPlaying) {
    Random random(2);
    for (int round = 0; round < 10; ++round) {
        const Hints hints{.time_signature = {{4, 4}}, .shortest = Fraction(1, 2), .tuplets = std::vector<int>()};
        for (const WrittenNote& note : complete({.performance = random_performance(random)}, models(), hints).notes) {
            const NoteRhythm& rhythm = note.rhythm;
            EXPECT_TRUE((rhythm.onset * 2).is_whole() && (rhythm.value * 2).is_whole());
        }
    }
}

TEST(Hints, TheKeyHoldsThroughout) {
    const Transcription take = complete(minuet_with({}), models(), {.key = Key{-4}});
    EXPECT_EQ(take.keys.at(0).key, Key{-4});
    EXPECT_EQ(notate(take).parts.at(0).bars.back().key, Key{-4});
}

TEST(TrueGrid, SteadyPlayingAtAnotherTempoIsNotOnIt) {
    Transcription take = minuet_with({});
    for (int note = 0; note < count(take.notes); ++note) {  // at 144, every eighth lies on a sextuplet of 120
        const NoteRhythm& rhythm = take.notes[note].rhythm;
        take.performance.notes[note].onset = 1 + rhythm.onset.to_double() * 60 / 144;
        take.performance.notes[note].offset = 1 + (rhythm.onset + rhythm.value).to_double() * 60 / 144;
    }
    sort_notes(take.performance.notes);
    EXPECT_FALSE(shares_beats(written({{0, 1}, {40, 1}}).grid, track_beats(take.performance, models())));
}

TEST(TrueGrid, ASequencedFileHasOneAndAFreeRecordingHasNot) {
    const Transcription sequenced = written({{0, 1}, {1, {1, 2}}, {{3, 2}, {1, 2}}, {2, 2}, {4, 4}});
    EXPECT_TRUE(notes_follow(sequenced.grid, sequenced.performance));
    EXPECT_FALSE(notes_follow(sequenced.grid, minuet()));
}

Transcription pairs_of_eighths(Fraction first) {
    std::vector<Written> notes;
    for (int beat = 0; beat < 16; ++beat)
        notes.insert(notes.end(), {{beat, first}, {first + beat, Fraction(1) - first}});
    return written(notes);
}

void write_as_swing(Transcription& take) {
    take.swing = true;
    for (WrittenNote& note : take.notes) note.reopen({NoteField::onset, NoteField::value});
    even_out_swing(take);
}

bool sounds_swung(const Transcription& take) { return sounds_swung(find_chords(take.performance.notes), take.grid); }

TEST(Swing, IsNeitherEvenNorDottedEighths) {
    EXPECT_FALSE(sounds_swung(pairs_of_eighths({1, 2})));
    EXPECT_TRUE(sounds_swung(pairs_of_eighths({3, 5})));
    EXPECT_TRUE(sounds_swung(pairs_of_eighths({2, 3})));
    EXPECT_FALSE(sounds_swung(pairs_of_eighths({3, 4})));
}

TEST(Swing, LongAndShortEighthsAreWrittenEven) {
    Transcription take = pairs_of_eighths({2, 3});
    write_as_swing(take);
    for (const WrittenNote& note : take.notes) EXPECT_EQ(note.rhythm.value, Fraction(1, 2));
    EXPECT_EQ(notate(take).parts.at(0).bars.at(0).marks.at(0).text, "Swing");
}

TEST(Swing, LeavesRealTripletsAlone) {
    Transcription take = written({{0, {1, 3}}, {{1, 3}, {1, 3}}, {{2, 3}, {1, 3}}, {1, {2, 3}}, {{5, 3}, {1, 3}}});
    write_as_swing(take);
    EXPECT_EQ(take.notes[2].rhythm.onset, Fraction(2, 3));
    EXPECT_EQ(take.notes[4].rhythm.onset, Fraction(3, 2));
}

TEST(ReturningPassages, ShareTheirBeliefs) {
    Performance twice = minuet();
    for (Note note : minuet().notes) twice.notes.push_back({note.onset + 28, note.offset + 28, note.pitch});
    const std::vector<Chord> chords = find_chords(twice.notes);
    const int half = count(chords) / 2;
    Table heads(count(chords), 1);
    for (int chord = 0; chord < half; ++chord) heads[chord][0] = 1;
    pool_returning_passages(twice.notes, chords, heads);
    EXPECT_NEAR(heads[half - 1][0], 0.5, 0.01);
    EXPECT_NEAR(heads[2 * half - 1][0], 0.5, 0.01);
}

TEST(MetricalLevel, DoesNotHalveForAPassageButFollowsANewTempo) {
    const auto periods_with = [](Seconds later, int end) {
        std::vector<Chord> chords;
        Table heads(1000, beat_heads::all.back().end());
        for (int chord = 0; chord < heads.rows(); ++chord) {
            chords.push_back({.time = 0.25 * chord});
            beat_heads::period.of(heads[chord])[nearest(period_class(chord > 400 && chord < end ? later : 0.4))] = 1;
        }
        const std::vector<Seconds> periods = steady_periods(chords, heads);
        return periods[500] / periods[50];
    };
    EXPECT_NEAR(periods_with(0.8, 800), 1, 0.1);
    EXPECT_NEAR(periods_with(1, 1000), 2.5, 0.25);
}

}  // namespace
}  // namespace earscore
