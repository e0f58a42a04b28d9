#include <cmath>
#include <numeric>
#include <span>

#include "marking/passes.h"
#include "model/changes.h"
#include "numeric/quantile.h"
#include "numeric/rounding.h"
#include "numeric/steady_path.h"

namespace earscore {
namespace {

// A Viterbi pass over the bars, whose states are steps of tempo. A bar costs its distance from the state, as a log
// ratio. Rubato gets no mark: a new tempo must differ by about a third, for eight bars or so.
constexpr int tempo_steps = 60;
constexpr double slowest_step = 15;  // beats a minute
constexpr double tempo_step = 0.06;
constexpr double farthest_tempo = 0.5;  // a bar costs no more than this
constexpr double tempo_change_cost = 2.6;
constexpr double least_tempo_change = 0.15;

constexpr double usual_beat_quantile = 0.34;
constexpr double stop_ratio = 1.4;  // a beat so many times the usual one is a stop

/// To a number that a metronome has.
int rounded_tempo(double tempo) {
    const int step = tempo < 72 ? 1 : tempo < 140 ? 2 : 4;
    return std::max(1, step * nearest(tempo / step + 1e-3));  // a tie must not hang on the last bit of a beat's time
}

/// Beats a minute, without the beats in which the player stops.
double tempo_in(const BarSpan& bar, const BeatGrid& grid) {
    std::vector<Seconds> periods;
    for (int beat = bar.first_beat; beat < bar.end_beat(); ++beat)
        periods.push_back(grid.time_at(beat + 1) - grid.time_at(beat));
    std::erase_if(periods, [usual = quantile(periods, usual_beat_quantile)](Seconds period) {
        return period > stop_ratio * usual;
    });
    return 60 * count(periods) / std::accumulate(periods.begin(), periods.end(), 0.0);
}

std::vector<int> steady_tempo_steps(const std::vector<double>& tempi, const std::vector<bool>& open) {
    Table scores(count(tempi), tempo_steps);
    for (int bar = 0; bar < count(tempi); ++bar) {
        if (!open[bar]) continue;
        const double height = std::log(tempi[bar] / slowest_step);
        for (int step = 0; step < tempo_steps; ++step)
            scores[bar][step] = static_cast<float>(-std::min(std::abs(height - tempo_step * step), farthest_tempo));
    }
    return steady_path(scores, tempo_change_cost);
}

}  // namespace

std::vector<TempoMark> decide_tempo_marks(const Transcription& transcription, const OpenBars& bars) {
    const std::vector<BarSpan>& spans = bars.spans;
    std::vector<TempoMark> marks = by_bar(transcription.tempi, transcription.grid, spans);
    std::vector<double> tempi;
    for (const BarSpan& bar : spans) tempi.push_back(tempo_in(bar, transcription.grid));
    const std::vector<int> path = steady_tempo_steps(tempi, bars.open);
    const auto is_open = [&](int bar) { return bars.open[bar] && !marks[bar].locked; };
    for (int first = 0, last = 0; first < count(path); first = std::max(last, first + 1)) {
        const auto same_beat = [&](int bar) { return spans[bar].beat_length == spans[first].beat_length; };
        for (last = first; last < count(path) && is_open(last) && path[last] == path[first] && same_beat(last);) ++last;
        if (last == first) continue;
        int tempo = rounded_tempo(median({tempi.begin() + first, tempi.begin() + last}));
        const auto is_like = [&](int bar) {
            return same_beat(bar) && std::abs(std::log(1.0 * tempo / marks[bar].tempo)) < least_tempo_change;
        };
        if (first > 0 && is_like(first - 1)) {
            tempo = marks[first - 1].tempo;
        } else if (last < count(path) && !is_open(last) && is_like(last)) {
            tempo = marks[last].tempo;
        }
        for (int bar = first; bar < last; ++bar) marks[bar].tempo = tempo;
    }
    return changes_among(std::move(marks));
}

}  // namespace earscore
