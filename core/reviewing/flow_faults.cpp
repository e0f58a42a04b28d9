#include "reviewing/flow_faults.h"

#include <cmath>
#include <span>

#include "numeric/indices.h"
#include "numeric/quantile.h"

namespace earscore {
namespace {

// Chosen on ASAP's validation split and the amateurs. Rubato is not hesitation, so a delay must stand out from how
// unevenly the strides round it are played.
constexpr Seconds shortest_hesitation = 0.3;
constexpr double least_delay_share = 0.3;  // of the time that was expected
constexpr double unevenness_quantile = 0.6;
constexpr double times_the_unevenness = 5;
constexpr int strides_round = 8;  // on either side
constexpr int fewest_strides = 4;

constexpr double least_likeness = 0.9;  // of a written-out repeat to its first playing

/// Whether the score gives the player leave to take time.
bool is_free(const PracticeScore& score, const Run& run, const Stride& stride) {
    const int first_bar = score.moments[run.visits[stride.from].moment].bar;
    if (first_bar == score.moments.back().bar || stride.to + 1 == count(run.visits)) return true;  // the close
    for (int visit = stride.from; visit <= stride.to; ++visit) {
        const Moment& moment = score.moments[run.visits[visit].moment];
        const BarFreedom freedom = score.bars[moment.bar].freedom;
        if (freedom.has_free_time || moment.is_rolled || moment.decoration.any()) return true;
        if (moment.bar != first_bar && freedom.opens_section) return true;
    }
    return false;
}

double slowing_of(std::span<const Stride> strides) {
    std::vector<double> slowings{};
    for (const Stride& stride : strides) slowings.push_back(stride.played / stride.marked);
    return slowings.empty() ? 0 : median(slowings);
}

Seconds hesitation_in(std::span<const Stride> strides, int index) {
    const int first = std::max(0, index - strides_round);
    const auto round = strides.subspan(first, std::min(count(strides), index + strides_round + 1) - first);
    // At a change of tempo, the slower side counts.
    const double slowing =
        std::max(slowing_of(round.first(index - first)), slowing_of(round.subspan(index - first + 1)));
    const Seconds expected = slowing * strides[index].marked;
    const Seconds delay = strides[index].played - expected;
    if (count(round) < fewest_strides || delay < std::max(shortest_hesitation, least_delay_share * expected)) return 0;
    std::vector<double> errors;
    for (const Stride& stride : round) errors.push_back(std::abs(stride.played / (slowing * stride.marked) - 1));
    const Seconds unevenness = quantile(errors, unevenness_quantile) * std::max(expected, 1.0);
    return delay > times_the_unevenness * unevenness ? delay : 0;
}

Finding finding_at(Finding::Kind kind, Seconds time, const Moment& moment) {
    const auto top = std::ranges::min_element(moment.notes, {}, &DueNote::staves);
    return {.kind = kind,
            .time = time,
            .bar = moment.bar,
            .beat = moment.beat,
            .last_bar = moment.bar,
            .note = moment.notes.empty() ? -1 : top->element};
}

/// Whether the so many moments from `first` on are much the same as the so many before them.
bool repeats_what_is_before(const PracticeScore& score, int first, int length) {
    if (first - length < 1 || first + length > count(score.moments)) return false;
    const auto pitches_of = [&](int moment) {
        PitchSet pitches;
        for (const DueNote& note : score.moments[moment].notes) pitches.set(note.pitch);
        return pitches;
    };
    int alike = 0;
    for (int moment = first; moment < first + length; ++moment)
        alike += pitches_of(moment) == pitches_of(moment - length) ? 1 : 0;
    return alike >= least_likeness * length;
}

/// Whether a jump leaves out one of two playings of a passage. It may be made at any place within them.
bool passes_a_written_out_repeat(const PracticeScore& score, int from, int to) {
    const int length = to - from - 1;
    for (int first = from + 1; first <= to; ++first) {
        if (score.moments[first].opens_bar && repeats_what_is_before(score, first, length)) return true;
    }
    return false;
}

}  // namespace

std::vector<Stride> strides_of(const PracticeScore& score, const Run& run) {
    std::vector<Stride> strides;
    for (int to = 0, from = -1; to < count(run.visits); ++to) {
        if (!run.visits[to].is_heard) continue;
        if (from >= 0 && run.visits[to].time > run.visits[from].time)
            strides.push_back({from, to, run.visits[to].time - run.visits[from].time,
                               run.visits[to].marked - run.visits[from].marked});
        from = to;
    }
    for (int index = 0; index < count(strides); ++index) {
        if (!is_free(score, run, strides[index])) strides[index].hesitation = hesitation_in(strides, index);
    }
    return strides;
}

Finding hesitation_at(const PracticeScore& score, const Run& run, const Stride& stride) {
    const Visit& visit = run.visits[stride.to];
    Finding finding =
        finding_at(Finding::Kind::hesitation, visit.time - stride.hesitation, score.moments[visit.moment]);
    finding.delay = stride.hesitation;
    return finding;
}

std::optional<Finding> jump_between(const PracticeScore& score, const Run& before, const Run& after) {
    const int from = before.visits.back().moment;
    const Visit& landing = after.visits.front();
    if (landing.moment <= from) {
        // To go through it again with the other hand, or once the piece is over, is a plan and not an accident.
        if (after.hands != before.hands || score.moments[from].bar == score.moments.back().bar) return std::nullopt;
        Finding finding = finding_at(Finding::Kind::restart, landing.time, score.moments[landing.moment]);
        finding.last_bar = score.moments[from].bar;
        return finding;
    }
    std::vector<int> bars = bars_passed(score, from, route(score, from, landing.moment, most_notes), before.hands);
    std::erase_if(bars, [&](int bar) { return bar < score.moments[from].bar; });  // a repeat, after its first ending
    if (bars.empty() || (score.has_written_out_repeats && passes_a_written_out_repeat(score, from, landing.moment)))
        return std::nullopt;
    return Finding{.kind = Finding::Kind::skip,
                   .time = landing.time,
                   .bar = std::ranges::min(bars),
                   .last_bar = std::ranges::max(bars)};
}

}  // namespace earscore
