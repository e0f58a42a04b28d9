// That the explanations are faithful.

#include <numeric>

#include "explanation/influence.h"
#include "explanation/omission.h"
#include "explanation/perturbation.h"
#include "inference/note_reading.h"
#include "numeric/quantile.h"
#include "pieces.h"

namespace earscore {
namespace {

/// A model whose every output is 0, but for what `plant` writes.
Probe planted(const std::function<void(const std::vector<Note>& notes, Table& outputs)>& plant) {
    return [plant](const std::vector<Performance>& variants, Window window) {
        std::vector outputs(variants.size(), Table(window.size(), aspect_heads.back().end()));
        for (int variant = 0; variant < count(variants); ++variant) plant(variants[variant].notes, outputs[variant]);
        return outputs;
    };
}

double doublings(const Note& note) { return std::log2(note.offset - note.onset); }

double belief_in_g_major(const Performance& performance, const BeatGrid& grid) {
    const NoteReading reading(performance, grid, models());
    double sum = 0;
    for (int note = 0; note < count(performance.notes); ++note)
        sum += reading.of(note, note_heads::key)[1 - flattest_key];
    return sum / count(performance.notes);
}

std::vector<double> support_for_g_major(const Transcription& piece) {
    std::vector<double> support;
    for (const Omission& omission :
         omit_each(piece, {0, count(piece.notes)}, probe_networks(models(), piece.grid, Beats::fixed), 2))
        support.push_back(omission.falls[column_of(Key{1})]);
    return support;
}

TEST(Influence, RecoversAPlantedDependence) {
    const Probe model = planted([](const std::vector<Note>& notes, Table& outputs) {
        outputs[7][0] = static_cast<float>(0.5 * notes[5].velocity / 16 - 2 * doublings(notes[6]));
    });
    Random random(1);
    const Fit fit =
        fit_influence(minuet(), {{5, Factor::velocity}, {5, Factor::length}, {6, Factor::length}}, 100, model, random);
    EXPECT_NEAR(fit.coefficients[0][7][0], 0.5, 1e-4);
    EXPECT_NEAR(fit.coefficients[1][7][0], 0, 1e-4);
    EXPECT_NEAR(fit.coefficients[2][7][0], -2, 1e-4);
    EXPECT_EQ(fit.coefficients[0][8][0], 0);
    EXPECT_NEAR(fit.explained[0], 1, 1e-4);
}

TEST(Influence, AJointFitOwnsUpToFeaturesThatActTogether) {
    const Probe model = planted([](const std::vector<Note>& notes, Table& outputs) {
        outputs[0][0] = static_cast<float>((notes[1].velocity - 64) * (notes[2].velocity - 64));
    });
    Random random(1);
    EXPECT_LT(fit_influence(minuet(), {{1, Factor::velocity}, {2, Factor::velocity}}, 100, model, random).explained[0],
              0.2);
}

TEST(Omission, FindsThePlantedNotesThatAKeyRestsOn) {
    const Probe model = planted([](const std::vector<Note>& notes, Table& outputs) {
        for (int row = 0; row < outputs.rows(); ++row)
            outputs[row][column_of(Key{1})] = static_cast<float>(std::ranges::count(notes, 66, &Note::pitch));
    });
    const Transcription piece = complete({.performance = minuet()}, models());
    const std::vector<Omission> omissions = omit_each(piece, {0, count(piece.notes)}, model, 2);
    for (int note = 0; note < count(omissions); ++note)
        EXPECT_NEAR(omissions[note].falls[column_of(Key{1})], piece.performance.notes[note].pitch == 66 ? 1 : 0, 1e-4);
}

TEST(Omission, RemovingItsFavouritesChangesTheKeyMoreThanRemovingOthers) {
    const Transcription piece = complete({.performance = minuet()}, models());
    const std::vector<double> support = support_for_g_major(piece);
    const auto belief_without = [&](std::vector<int> order) {
        order.resize(8);
        std::ranges::sort(order, std::greater{});
        Performance rest = piece.performance;
        for (const int note : order) rest.notes.erase(rest.notes.begin() + note);
        return belief_in_g_major(rest, piece.grid);
    };
    std::vector<int> order(support.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, std::greater{}, [&](int note) { return support[note]; });
    const double without_favourites = belief_without(order);
    for (int seed = 0; seed < 10; ++seed) {
        std::ranges::shuffle(order, std::mt19937(seed));
        EXPECT_LT(without_favourites, belief_without(order));
    }
}

TEST(Omission, NotesOutsideTheScaleCountAgainstTheKey) {
    Performance performance = minuet();
    std::vector<int> altered;
    for (int note = 0; note < count(performance.notes); ++note) {
        if (performance.notes[note].pitch != 72 || note % 2 != 0) continue;
        performance.notes[note].pitch = 77;  // F natural
        altered.push_back(note);
    }
    ASSERT_GE(altered.size(), 2U);
    const std::vector<double> support = support_for_g_major(complete({.performance = performance}, models()));
    for (const int note : altered) EXPECT_LT(support[note], quantile(support, 0.1));
}

TEST(Robustness, PerturbationsKeepOnsetsAndChangeOnlyTheirFeature) {
    const std::vector<Note> played = minuet().notes;
    const std::vector<Note> notes = perturbed(minuet(), {.length = 0.5, .pitch = 24, .in_octaves = true}, 1).notes;
    int moved = 0;
    for (int note = 0; note < count(notes); ++note) {
        EXPECT_EQ(std::tuple(notes[note].onset, notes[note].velocity, notes[note].pitch % 12),
                  std::tuple(played[note].onset, played[note].velocity, played[note].pitch % 12));
        EXPECT_NEAR(doublings(notes[note]) - doublings(played[note]), -0.5, 0.5);
        moved += notes[note].pitch != played[note].pitch ? 1 : 0;
    }
    EXPECT_GT(moved, count(notes) / 2);
}

TEST(Robustness, LengthsAndBeatsChangeNoBeliefInAKey) {
    const Transcription piece = complete({.performance = minuet()}, models());
    EXPECT_EQ(belief_in_g_major(perturbed(minuet(), {.length = 0.2}, 1), {}), belief_in_g_major(minuet(), piece.grid));
}

/// The analysis takes a short cut there, on the strength of this.
TEST(Robustness, VelocityChangesNoLabelOfAWholeRun) {
    Random random(3);
    for (const Performance& performance : {minuet(), random_performance(random)}) {
        const Transcription before = complete({.performance = performance}, models());
        Transcription after = complete({.performance = perturbed(performance, {.velocity = 64}, 1)}, models());
        after.performance = before.performance;
        after.dynamics = before.dynamics;
        after.spanners = before.spanners;  // for the hairpins
        EXPECT_EQ(to_json(after), to_json(before));
        EXPECT_TRUE(ignores_velocity(before, models()));
    }
}

}  // namespace
}  // namespace earscore
