#include <array>
#include <cmath>
#include <set>

#include "marking/passes.h"
#include "model/changes.h"
#include "numeric/quantile.h"
#include "numeric/steady_path.h"

namespace earscore {
namespace {

// A Viterbi pass over the bars, whose states are the levels. A bar costs the square of the levels between its loudness
// and the state.
constexpr std::array<double, 6> level_velocities{38, 52, 63, 73, 85, 99};  // from pp to ff
// Keyboards and microphones differ more than players do, so a piece's usual bar is brought most of the way to this.
constexpr double usual_loudness = 63;
constexpr double own_range_share = 0.8;
constexpr double level_width = 12;
constexpr double dynamic_change_cost = 3;
constexpr float kept_level_score = 1000;
constexpr double notes_for_a_dynamic = 6;  // a bar with fewer counts for less
constexpr double tune_quantile = 0.7;      // of a bar's velocities: the tune's, more than the accompaniment's

}  // namespace

std::vector<DynamicMark> decide_dynamics(const Transcription& transcription, const OpenBars& bars, int part,
                                         const std::vector<DynamicMark>& before) {
    std::vector<std::vector<double>> velocities(bars.spans.size());
    std::set<int> distinct;
    bool has_decided_notes = false;
    for (int index = 0; index < count(transcription.notes); ++index) {
        const WrittenNote& note = transcription.notes[index];
        if (note.staff.part != part || note.rhythm.role != Role::principal) continue;
        const int velocity = transcription.performance.notes[index].velocity;
        velocities[bar_at(bars.spans, note.rhythm.onset)].push_back(velocity);
        distinct.insert(velocity);
        has_decided_notes |= !note.undecided.has(NoteField::marks);
    }
    if (before.empty() && has_decided_notes) return {};
    // A keyboard without touch says nothing about dynamics.
    if (distinct.size() < 2 && std::ranges::none_of(before, &DynamicMark::locked))
        return has_decided_notes ? before : std::vector<DynamicMark>();

    std::vector<DynamicMark> marks = by_bar(before, transcription.grid, bars.spans);
    const auto is_kept = [&](int bar) { return !before.empty() && (!bars.open[bar] || marks[bar].locked); };
    std::vector<double> loudnesses;
    for (const std::vector<double>& own : velocities) {
        if (!own.empty()) loudnesses.push_back(quantile(own, tune_quantile));
    }
    const double offset = loudnesses.empty() ? 0 : own_range_share * (usual_loudness - median(loudnesses));
    Table scores(count(velocities), count(level_velocities));
    for (int bar = 0; bar < count(velocities); ++bar) {
        if (is_kept(bar)) scores[bar][static_cast<int>(marks[bar].level)] = kept_level_score;
        if (is_kept(bar) || velocities[bar].empty()) continue;
        const double weight = std::min(1.0, std::pow(count(velocities[bar]) / notes_for_a_dynamic, 2));
        const double loudness = quantile(velocities[bar], tune_quantile) + offset;
        for (int level = 0; level < count(level_velocities); ++level)
            scores[bar][level] =
                static_cast<float>(-weight * std::pow((loudness - level_velocities.at(level)) / level_width, 2));
    }
    const std::vector<int> path = steady_path(scores, dynamic_change_cost);
    for (int bar = 0; bar < count(path); ++bar) {
        if (!is_kept(bar)) marks[bar] = {marks[bar].time, part, static_cast<Dynamic>(path[bar])};
    }
    return changes_among(std::move(marks));
}

}  // namespace earscore
