// The metrical level is a Viterbi path (numeric/steady_path.h) with a step for each block of about two seconds and a
// state for each period class. A block gains the log of its chords' belief near that class, less `slow_beat_cost` for
// beats that are hard to count. A move to the next class costs `tempo_drift_cost`, and any other `new_tempo_cost`.

#include "metre/metrical_level.h"

#include <cmath>
#include <functional>
#include <numeric>
#include <utility>

#include "inference/vocabulary.h"
#include "numeric/indices.h"
#include "numeric/quantile.h"
#include "numeric/rounding.h"
#include "numeric/steady_path.h"

namespace earscore {
namespace {

// In nats, where a second of music weighs 1; chosen on the validation set.
constexpr double tempo_drift_cost = 24;  // for one period class
constexpr double new_tempo_cost = 180;   // it may be the same tempo, counted otherwise

constexpr double slow_beat_cost = 3;  // for each unit of log ratio to the longest beat that is easy to count
constexpr Seconds easy_beat = 1;

constexpr float least_level_belief = 0.1F;   // so that no chord may veto a level
constexpr Seconds fullest_chord_weight = 1;  // a longer chord weighs no more

constexpr double settled = 0.85;  // the share of belief at one level that makes a second pass needless
constexpr int level_reach = 4;    // period classes: half way to the next metrical level

/// The period classes of one metrical level.
Classes level_round(int centre) {
    const int first = std::max(0, centre - level_reach);
    return {first, std::min(period_count, centre + level_reach + 1) - first};
}

/// Into how many a player would divide a beat so slow that the shortest notes are easier to count.
int countable_parts(const std::vector<Seconds>& lengths, Seconds period) {
    constexpr double slips = 0.05;                               // the share of chords that may be shorter still
    constexpr double tolerance = 0.8;                            // of a part
    constexpr std::array<Seconds, 2> shortest_parts{0.5, 0.43};  // of a beat in two, and of one in three
    const Seconds shortest = quantile(lengths, slips);
    const int parts = nearest(period / median(lengths));
    const bool is_plain = (parts == 2 || parts == 3) && shortest > tolerance * period / parts;
    return is_plain && median(lengths) > shortest_parts.at(parts - 2) ? parts : 1;
}

}  // namespace

std::vector<Seconds> steady_periods(const std::vector<Chord>& chords, const Table& heads) {
    constexpr Seconds block = 2;
    constexpr int spread = 3;  // classes: about a quarter either way is still the same level
    const std::vector<Seconds> lengths = chord_lengths(chords);
    Table scores(0, period_count);
    std::vector<int> blocks;
    std::array<float, period_count> slowness{};
    for (int i = 0; i < period_count; ++i)
        slowness.at(i) = static_cast<float>(slow_beat_cost * std::max(0.0, std::log(period_of_class(i) / easy_beat)));
    Seconds filled = block;
    for (int chord = 0; chord < count(chords); ++chord) {
        if (filled >= block) {
            scores.append(std::array<float, period_count>{});
            filled = 0;
        }
        filled += lengths[chord];
        blocks.push_back(scores.rows() - 1);
        const auto periods = beat_heads::period.of(heads[chord]);
        for (int centre = 0; centre < period_count; ++centre) {
            float near = least_level_belief;
            for (int i = std::max(0, centre - spread); i <= std::min(period_count - 1, centre + spread); ++i) {
                near += periods[i] * (1 - static_cast<float>((i - centre) * (i - centre)) / 16);
            }
            scores[blocks.back()][centre] += static_cast<float>(std::min(lengths[chord], fullest_chord_weight)) *
                                             (std::log(near) - slowness.at(centre));
        }
    }
    const std::vector<int> path = steady_path(
        scores, [](int from, int to) { return std::abs(from - to) == 1 ? tempo_drift_cost : new_tempo_cost; });
    std::vector<Seconds> periods;
    for (const int index : blocks) periods.push_back(period_of_class(path[index]));
    const int parts = countable_parts(lengths, median(periods));
    for (Seconds& period : periods) period /= parts;
    return periods;
}

double belief_in_level(std::span<const float> row, Seconds period) {
    const auto shares = level_round(nearest(period_class(period))).of(beat_heads::period.of(row));
    return std::reduce(shares.begin(), shares.end());
}

bool wavers(const Table& heads, const std::vector<Seconds>& periods) {
    double belief = 0;
    for (int chord = 0; chord < heads.rows(); ++chord) belief += belief_in_level(heads[chord], periods[chord]);
    return belief < settled * heads.rows();
}

std::vector<Reading> weigh_readings(const std::vector<Chord>& chords, const Table& heads) {
    const std::vector<Seconds> lengths = chord_lengths(chords);
    Table belief(count(known_signatures), period_count);
    float total = 0;
    for (int chord = 0; chord < count(chords); ++chord) {
        const auto weight = static_cast<float>(std::min(lengths[chord], fullest_chord_weight));
        total += weight;
        for (int signature = 0; signature < belief.rows(); ++signature) {
            const float share = weight * beat_heads::signature.of(heads[chord])[signature];
            for (int i = 0; i < period_count; ++i)
                belief[signature][i] += share * beat_heads::period.of(heads[chord])[i];
        }
    }
    std::vector<Reading> readings;
    for (int signature = 0; signature < belief.rows(); ++signature) {
        for (int level = 0; level < 2; ++level) {
            const int peak = argmax(belief[signature]);
            Reading reading{known_signatures.at(signature), std::round(60 / period_of_class(peak))};
            for (float& share : level_round(peak).of(belief[signature]))
                reading.probability += std::exchange(share, 0) / total;
            readings.push_back(reading);
        }
    }
    std::ranges::stable_sort(readings, std::greater{}, &Reading::probability);
    readings.resize(5);
    return readings;
}

}  // namespace earscore
