#include "evaluation/written_scores.h"

#include <cmath>

#include "numeric/indices.h"

namespace earscore {
namespace {

constexpr double same = 0.01;  // quarters: tables round tuplets

/// True and written, in quarters.
using Lengths = std::vector<std::pair<double, double>>;

double share_right(const Lengths& lengths, double scale) {
    const auto right = std::ranges::count_if(
        lengths, [&](const auto& pair) { return std::abs(pair.first - scale * pair.second) < same; });
    return static_cast<double>(right) / count(lengths);
}

/// Of the true bars, the shares that are in time, and that need no correction. The pairs are in the order of the true
/// score. A bar that opens with no note joins the one before.
std::pair<double, double> bar_shares(const std::vector<NotePair>& pairs, double scale) {
    std::vector<bool> in_time{true};
    std::vector<bool> clean{true};
    for (int i = 1; i < count(pairs); ++i) {
        const auto [truth, written] = pairs[i - 1];
        const double step = *pairs[i].truth->score_onset - *truth->score_onset;
        const bool is_in_time =
            std::abs(step - scale * (*pairs[i].written->score_onset - *written->score_onset)) < same;
        const bool is_as_written = truth->on_downbeat.value_or(false) == written->on_downbeat.value_or(false) &&
                                   (!truth->hand || truth->hand == written->hand) &&
                                   (!truth->spelling || truth->spelling == written->spelling) &&
                                   std::abs(truth->score_duration - scale * written->score_duration) < same;
        in_time.back() = in_time.back() && is_in_time;
        clean.back() = clean.back() && is_in_time && is_as_written;
        if (pairs[i].truth->on_downbeat != true || step < same) continue;
        in_time.push_back(true);
        clean.push_back(true);
    }
    const auto share = [](const std::vector<bool>& bars) {
        return static_cast<double>(std::ranges::count(bars, true)) / count(bars);
    };
    return {share(in_time), share(clean)};
}

}  // namespace

void add_label_figures(const std::vector<NotePair>& pairs, std::vector<Figure>& figures) {
    const auto add = [&](const char* name, auto label) {
        double known = 0;
        double right = 0;
        for (const auto& [truth, written] : pairs) {
            known += truth->*label && written->*label ? 1 : 0;
            right += truth->*label && truth->*label == written->*label ? 1 : 0;
        }
        if (known > 0) figures.push_back({name, right / known});
    };
    add("hand", &AnnotatedNote::hand);
    add("key", &AnnotatedNote::fifths);
    add("time_signature", &AnnotatedNote::signature);
    add("spelling", &AnnotatedNote::spelling);
}

void add_rhythm_figures(std::vector<NotePair> pairs, std::vector<Figure>& figures) {
    std::erase_if(pairs, [](const NotePair& pair) { return !pair.truth->score_onset || !pair.written->score_onset; });
    Lengths values;
    for (const auto& [truth, written] : pairs) values.emplace_back(truth->score_duration, written->score_duration);
    std::erase_if(pairs, [](const NotePair& pair) { return pair.truth->score_duration == 0; });
    std::ranges::stable_sort(pairs, {}, [](const NotePair& pair) {
        return std::pair(std::round(*pair.truth->score_onset * 48), pair.truth->note.pitch);
    });
    Lengths intervals;
    for (int i = 1; i < count(pairs); ++i) {
        const double step = *pairs[i].truth->score_onset - *pairs[i - 1].truth->score_onset;
        if (step >= same)
            intervals.emplace_back(step, *pairs[i].written->score_onset - *pairs[i - 1].written->score_onset);
    }
    if (intervals.empty()) return;
    const double scale = std::ranges::max({1.0, 1 / 2.0, 2.0, 2 / 3.0, 3 / 2.0, 1 / 3.0, 3.0}, {},
                                          [&](double factor) { return share_right(intervals, factor); });
    const auto on_downbeats = [&](bool in_truth, bool as_written) {
        return std::ranges::count_if(pairs, [&](const NotePair& pair) {
            return (!in_truth || pair.truth->on_downbeat == true) && (!as_written || pair.written->on_downbeat == true);
        });
    };
    figures.insert(figures.end(), {{"interval", share_right(intervals, 1)},
                                   {"interval_scaled", share_right(intervals, scale)},
                                   {"value", share_right(values, 1)},
                                   {"value_scaled", share_right(values, scale)}});
    if (on_downbeats(true, false) == 0) return;
    const auto [in_time, clean] = bar_shares(pairs, scale);
    const Retrieval bar_lines =
        Retrieval::of(on_downbeats(true, true), on_downbeats(true, false), on_downbeats(false, true));
    figures.insert(figures.end(), {{"bars_in_time", in_time}, {"bars_clean", clean}, {"barline_f1", bar_lines.f1}});
}

}  // namespace earscore
