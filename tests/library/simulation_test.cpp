#include <cmath>
#include <numeric>

#include "numeric/indices.h"
#include "pieces.h"
#include "simulation/aligned_playing.h"
#include "simulation/fingerprint.h"
#include "simulation/rhythm_examples.h"

namespace earscore {
namespace {

/// The example, labelled with its own transcription.
LabelledPiece labelled_minuet() {
    const Transcription take = complete({.performance = minuet()}, models(), {.time_signature = {{3, 4}}});
    LabelledPiece piece{.grid = take.grid};
    piece.grid.beats.push_back({take.grid.time_at(count(take.grid.beats)), true, {3, 4}});
    for (int note = 0; note < count(take.notes); ++note) {
        piece.notes.push_back({take.performance.notes[note], take.notes[note].rhythm.onset.to_double(),
                               take.notes[note].rhythm.value.to_double(), Role::principal,
                               take.notes[note].staff.hand == Hand::left ? 1 : 0});
    }
    return piece;
}

/// Whatever it is asked, each quantity has this mean and deviation.
MixtureNetwork constant_network(const MixtureNetwork::Draw& means, float deviation) {
    constexpr int most_features = 200;
    constexpr int components = MixtureNetwork::components;
    Table layer(most_features, MixtureNetwork::quantities * 3 * components);
    std::vector<float> biases;
    for (const float mean : means) {
        for (const float value : {0.0F, mean, std::log(deviation)}) biases.insert(biases.end(), components, value);
    }
    layer.append(biases);
    return {{layer}};
}

PianistModel plain_pianist_model() {
    return {constant_network({0, 0, 0}, 0.1F), constant_network({0, -0.4F, 0}, 0.1F), {Habits{}}};
}

void expect_beats_on_their_notes(const LabelledPiece& played) {
    for (const LabelledNote& label : played.notes) {
        const double position = label.position.value_or(-9);
        if (position != std::floor(position)) continue;
        EXPECT_NEAR(played.grid.time_at(position), label.note.onset, 0.02);
    }
}

TEST(SimulatedPianist, PlaysAsItWasTaught) {
    Random random(3);
    const LabelledPiece played = play(labelled_minuet(), {}, plain_pianist_model(), random);
    ASSERT_EQ(played.notes.size(), minuet().notes.size());
    expect_beats_on_their_notes(played);
    const Habits measured = Interpretation(played).habits;
    EXPECT_NEAR(measured.freedom, 0.08, 0.025);  // the mean size of a normal draw is 0.8 deviations
    EXPECT_NEAR(measured.legato, -0.4, 0.05);
}

TEST(SimulatedPianist, FaltersWithoutAddingBeats) {
    const LabelledPiece score = labelled_minuet();
    Random random(3);
    const LabelledPiece played = play(score, {.hesitancy = 0.3}, plain_pianist_model(), random);
    ASSERT_EQ(played.grid.beats.size(), score.grid.beats.size());
    EXPECT_GT(played.grid.beats.back().time, score.grid.beats.back().time + 3);
    expect_beats_on_their_notes(played);
}

TEST(Repertoire, EveryStyleGivesWholeExamplesWithLabels) {
    for (const Style style : {Style::as_played, Style::as_written, Style::easy, Style::accompanied, Style::line,
                              Style::strummed, Style::jazz}) {
        Repertoire repertoire(plain_pianist_model());
        repertoire.add(labelled_minuet(), style, 1);
        for (std::uint64_t seed = 0; seed < 20; ++seed) {
            for (const RhythmExample& example :
                 {draw_beat_example(repertoire, seed, 128), draw_note_example(repertoire, seed, 128)}) {
                ASSERT_EQ(example.features.rows(), 128);
                EXPECT_TRUE(std::ranges::all_of(example.features.values(), [](float x) { return std::isfinite(x); }));
                EXPECT_GT(std::reduce(example.targets.values().begin(), example.targets.values().end()), 64);
            }
        }
    }
}

TEST(Fingerprints, KnowAPieceInAnotherKeyAndTempoButNoOther) {
    Performance moved = minuet();
    for (Note& note : moved.notes) note = {1.2 * note.onset, 1.2 * note.offset, note.pitch + 3};
    Performance inverted = minuet();
    for (Note& note : inverted.notes) note.pitch = 127 - note.pitch;
    const std::vector<std::uint64_t> own = fingerprints(minuet());
    const auto share_in = [&](const Performance& other) {
        std::vector<std::uint64_t> common;
        std::ranges::set_intersection(own, fingerprints(other), std::back_inserter(common));
        return 1.0 * count(common) / count(own);
    };
    EXPECT_GT(share_in(moved), 0.5);
    EXPECT_EQ(share_in(inverted), 0);
}

TEST(AlignedPlaying, GetsTheScoresBeatsAndPlaces) {
    LabelledPiece score = labelled_minuet();
    score.time_as_marked();
    Random random(5);
    const LabelledPiece played = play(score, {.pace = 0.8}, plain_pianist_model(), random);
    const std::vector<LabelledPiece> stretches = label_by_alignment(played.performance(), score);
    ASSERT_EQ(stretches.size(), 1U);
    for (int note = 0; note < count(stretches[0].notes); ++note) {
        const LabelledNote& label = stretches[0].notes[note];
        EXPECT_EQ(label.position, played.notes[note].position);
        EXPECT_NEAR(stretches[0].grid.position_at(label.note.onset), label.position.value_or(-9), 0.1);
    }
}

}  // namespace
}  // namespace earscore
