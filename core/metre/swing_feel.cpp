#include "metre/swing_feel.h"

#include <cmath>
#include <map>
#include <set>

#include "numeric/indices.h"
#include "numeric/quantile.h"
#include "numeric/rounding.h"

namespace earscore {
namespace {

// Phases within the beat.
constexpr double beat_phase_reach = 0.14;
constexpr double earliest_off_beat = 0.42;
constexpr double lightest_swing = 0.575;
constexpr double dotted = 0.72;

constexpr int fewest_pairs = 8;
constexpr double least_late_share = 0.65;        // of the pairs
constexpr double least_syncopated_share = 0.12;  // of the pairs, that tells a hard swing from a dotted rhythm
constexpr double least_pair_share = 0.4;         // of the beats that are divided at all

}  // namespace

bool sounds_swung(const std::vector<Chord>& chords, const BeatGrid& grid) {
    std::map<int, std::vector<double>> divided;  // the phases within each beat
    std::set<int> struck;
    for (const Chord& chord : chords) {
        const double position = grid.position_at(chord.time);
        if (std::abs(std::remainder(position, 1)) < beat_phase_reach) {
            struck.insert(nearest(position));
        } else {
            divided[static_cast<int>(std::floor(position))].push_back(position - std::floor(position));
        }
    }
    std::vector<double> pairs;
    int syncopated = 0;
    for (const auto& [beat, phases] : divided) {
        if (phases.front() < earliest_off_beat || phases.back() - phases.front() > beat_phase_reach) continue;
        pairs.push_back(phases.front());
        syncopated += struck.contains(beat + 1) ? 0 : 1;
    }
    if (count(pairs) < std::max<double>(fewest_pairs, least_pair_share * count(divided))) return false;
    return quantile(pairs, 1 - least_late_share) > lightest_swing &&
           (median(pairs) < dotted || syncopated > least_syncopated_share * count(pairs));
}

}  // namespace earscore
