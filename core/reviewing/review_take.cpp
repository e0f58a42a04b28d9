#include "reviewing/review_take.h"

#include <map>

#include "numeric/indices.h"
#include "reviewing/flow_faults.h"
#include "reviewing/note_faults.h"

namespace earscore {
namespace {

constexpr double least_share_alone = 0.1;  // of a take; less may be only a passage that is written for one hand

struct BarTotals {
    Seconds reached = 0;
    double beats = 0;
    Seconds seconds = 0;
    double velocities = 0;
    int notes = 0;
    int faults = 0;
};
using Totals = std::map<int, BarTotals>;  // by bar

void add_run(const PracticeScore& score, const Playthrough& take, const Run& run, const std::vector<Stride>& strides,
             Totals& totals) {
    for (const Visit& visit : run.visits) {
        BarTotals& bar = totals.try_emplace(score.moments[visit.moment].bar, visit.time).first->second;
        for (const int played : visit.played) {
            if (played == not_played) continue;
            bar.velocities += take.notes[played].velocity;
            ++bar.notes;
        }
    }
    for (const Stride& stride : strides) {
        const int bar = score.moments[run.visits[stride.from].moment].bar;
        totals[bar].beats +=
            (run.visits[stride.to].quarters - run.visits[stride.from].quarters) / score.bars[bar].beat_length;
        totals[bar].seconds += stride.played - stride.hesitation;
    }
}

std::vector<std::string> practised_alone(const PracticeScore& score, const Playthrough& take) {
    std::vector<int> notes(score.hands.size());
    for (const Run& run : take.runs) notes[run.hands] += run.last_note - run.first_note;
    std::vector<std::string> names;
    for (int hands = 1; hands < count(notes); ++hands) {
        if (notes[hands] > least_share_alone * count(take.notes)) names.push_back(score.hands[hands].name);
    }
    return names;
}

/// A restart counts against the bar in which the playing broke off, and a skip against each that it left out.
void count_faults(const std::vector<Finding>& findings, Totals& totals) {
    for (const Finding& finding : findings) {
        for (int bar = finding.kind == Finding::Kind::skip ? finding.bar : finding.last_bar; bar <= finding.last_bar;
             ++bar)
            ++totals.try_emplace(bar, finding.time).first->second.faults;
    }
}

}  // namespace

std::optional<TakeReview> review_take(const PracticeScore& score, const Evidence& evidence) {
    const Playthrough take = play_through(score, evidence.heard.notes);
    if (take.runs.empty()) return std::nullopt;
    TakeReview review{.transposition = take.transposition, .alone = practised_alone(score, take)};
    Totals totals;
    for (int index = 0; index < count(take.runs); ++index) {
        const Run& run = take.runs[index];
        if (const auto jump = index > 0 ? jump_between(score, take.runs[index - 1], run) : std::nullopt)
            review.findings.push_back(*jump);
        const std::vector<Stride> strides = strides_of(score, run);
        for (const Stride& stride : strides) {
            if (stride.hesitation > 0) review.findings.push_back(hesitation_at(score, run, stride));
        }
        add_note_faults(score, take, run, evidence, review);
        add_run(score, take, run, strides, totals);
    }
    std::ranges::stable_sort(review.findings, {}, &Finding::time);
    count_faults(review.findings, totals);
    for (const auto& [bar, total] : totals) {
        review.bars.push_back({bar, total.reached, total.seconds > 0 ? 60 * total.beats / total.seconds : 0,
                               total.velocities / std::max(1, total.notes), total.faults});
    }
    return review;
}

}  // namespace earscore
