#include "metre/doubt.h"

#include <cmath>
#include <functional>
#include <numeric>

#include "inference/vocabulary.h"
#include "metre/metrical_level.h"
#include "numeric/indices.h"
#include "numeric/rounding.h"

namespace earscore {
namespace {

enum Predictor {
    phase_support,    // the belief of the beat's chords in the phases that it gives them
    level_support,    // and in its level
    on_beat_belief,   // of the chord on the beat, if there is one
    place_certainty,  // of the beat's first chord, in any one place in the bar
    is_silent,        // no chord is on the beat
    is_spread,        // a chord beside it might be the beat too
    tempo_change,     // log ratio to the beat before
    log_period,
    predictor_count,
};
using Predictors = std::array<double, predictor_count>;
constexpr int beliefs = is_silent;  // the first predictors; the log of what each lacks of certainty is a feature too
constexpr double least_uncertainty = 0.01;

constexpr std::array reaches{0, 2, 12, 200};  // beats on either side, over which each predictor is averaged

// `benchmarks/run metre PACK --only doubt` fits and prints these.
constexpr double bias = 0.68;
constexpr std::array<double, reaches.size() * (predictor_count + beliefs)> weights{
    -0.85, 0.04,  -0.37, -0.17, 0.01,  0.72,  0.84, 0.43, -0.01, 0.30,  0.25, 0.18,  -0.86, -0.05, -0.42, 0.17,
    -0.84, -0.50, 0.51,  0.14,  0.89,  0.15,  0.41, 0.12, -1.52, -0.03, 0.77, -0.09, -0.29, -0.06, 0.51,  0.07,
    -0.05, -0.12, 0.49,  -0.20, -0.83, -0.83, 1.00, 0.75, -0.04, 0.14,  0.99, 0.32,  0.56,  -0.38, 0.69,  -0.42};

constexpr Seconds on_the_beat = 0.05;
constexpr Seconds widest_spread = 0.25;
constexpr double widest_tempo_change = 0.7;

double belief_in_phase(std::span<const float> row, double position) {
    constexpr int reach = 2;  // classes
    double belief = 0;
    for (int near = -reach; near <= reach; ++near)
        belief += beat_heads::phase.of(row)[modulo(nearest(position * phase_count) + near, phase_count)];
    return belief;
}

Predictors predictors_of_beat(int beat, const BeatGrid& grid, const std::vector<Chord>& chords,
                              const Table& unconditioned, const Table& heads) {
    const auto chord_from = [&](Seconds time) {
        const auto found = std::ranges::lower_bound(chords, time - on_the_beat, {}, &Chord::time) - chords.begin();
        return std::min(static_cast<int>(found), count(chords) - 1);
    };
    const Seconds time = grid.beats[beat].time;
    const Seconds period = grid.time_at(beat + 1) - time;
    const int first = chord_from(time);
    const int last = std::max(first + 1, chord_from(time + period));
    Predictors own{};
    for (int chord = first; chord < last; ++chord) {
        own[phase_support] += belief_in_phase(heads[chord], grid.position_at(chords[chord].time)) / (last - first);
        own[level_support] += belief_in_level(unconditioned[chord], period) / (last - first);
    }
    for (int chord = chord_from(time - widest_spread); chord < chord_from(time + widest_spread); ++chord) {
        if (std::abs(chords[chord].time - time) > on_the_beat)
            own[is_spread] = std::max(own[is_spread], belief_in_phase(heads[chord], 0));
    }
    own[is_silent] = std::abs(chords[first].time - time) > on_the_beat ? 1 : 0;
    own[on_beat_belief] = own[is_silent] > 0 ? 0 : belief_in_phase(unconditioned[first], 0);
    own[place_certainty] = std::ranges::max(beat_heads::bar_place.of(unconditioned[first]));
    own[tempo_change] = std::min(widest_tempo_change, std::abs(std::log(period / (time - grid.time_at(beat - 1)))));
    own[log_period] = std::log(period);
    return own;
}

}  // namespace

Table doubt_features(const BeatGrid& grid, const std::vector<Chord>& chords, const Table& unconditioned,
                     const Table& heads) {
    const int beats = count(grid.beats);
    std::vector<Predictors> sums(beats + 1);
    for (int beat = 0; beat < beats; ++beat) {
        const Predictors own = predictors_of_beat(beat, grid, chords, unconditioned, heads);
        std::ranges::transform(own, sums[beat], sums[beat + 1].begin(), std::plus{});
    }
    Table features(beats, count(weights));
    for (int beat = 0; beat < beats; ++beat) {
        auto feature = features[beat].begin();
        for (const int reach : reaches) {
            const int from = std::max(0, beat - reach);
            const int to = std::min(beats, beat + reach + 1);
            for (int predictor = 0; predictor < predictor_count; ++predictor) {
                const double mean = (sums[to].at(predictor) - sums[from].at(predictor)) / (to - from);
                *feature++ = static_cast<float>(mean);
                if (predictor < beliefs) *feature++ = static_cast<float>(std::log(1 - mean + least_uncertainty));
            }
        }
    }
    return features;
}

double chance_of_wrong_beat(std::span<const float> features) {
    return 1 / (1 + std::exp(-std::inner_product(weights.begin(), weights.end(), features.begin(), bias)));
}

}  // namespace earscore
