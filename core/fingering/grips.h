#pragma once

// Fingering and tablature are one problem: each chord of a staff has some ways to be played, and moving between them
// costs.

#include <vector>

#include "earscore/score.h"
#include "numeric/indices.h"

namespace earscore {

/// The notes of a staff that are struck together, from the bottom up.
struct StruckChord {
    std::vector<NoteHead*> heads;
    Fraction gap;  ///< quarters since the chord before
    bool follows_a_rest = false;
};

std::vector<StruckChord> struck_chords(ScorePart& part, int staff);

/// One way for each chord, by a Viterbi pass: total[chord][way] = way.cost + min over the ways before of their total
/// and `move_cost(chord, before, way)`. Each chord has a way.
template <class Way>
std::vector<Way> easiest_ways(const std::vector<std::vector<Way>>& ways, const auto& move_cost) {
    std::vector<std::vector<int>> origins(ways.size());
    std::vector<double> totals;
    for (int chord = 0; chord < count(ways); ++chord) {
        std::vector<double> next;
        for (const Way& way : ways[chord]) {
            std::vector<double> gains(std::max<std::size_t>(1, totals.size()));
            for (int before = 0; before < count(totals); ++before)
                gains[before] = -totals[before] - move_cost(chord, ways[chord - 1][before], way);
            next.push_back(way.cost - gains[origins[chord].emplace_back(argmax(gains))]);
        }
        totals = std::move(next);
    }
    std::vector<Way> chosen(ways.size());
    int way = static_cast<int>(std::ranges::min_element(totals) - totals.begin());
    for (int chord = count(ways) - 1; chord >= 0; way = origins[chord--][way]) chosen[chord] = ways[chord][way];
    return chosen;
}

}  // namespace earscore
