#include "editing/bar_ranges.h"

#include <fmt/format.h>

#include "earscore/error.h"

namespace earscore {

TimeSpan BeatRange::span(const BeatGrid& grid) const {
    TimeSpan times;
    if (first) times.from = grid.time_at(*first);
    if (last) times.to = grid.time_at(*last);
    return times;
}

BarSpan numbered_bar(const Transcription& transcription, int number) {
    const std::vector<BarSpan> bars = bars_of(transcription);
    const int first = first_bar_number(transcription, bars);
    if (number < first || number - first >= count(bars))
        throw Error(fmt::format("there is no bar {}: they run from {} to {}", number, first, first + count(bars) - 1));
    return bars[number - first];
}

BeatRange beats_of(Transcription& transcription, const std::optional<BarRange>& bars) {
    if (!bars) return {};
    if (bars->last < bars->first && bars->last) throw Error("a range of bars must not end before it begins");
    const std::vector<BarSpan> all = bars_of(transcription);
    BeatRange range{.is_open_ended = !bars->last};
    // A pickup goes with the first bar.
    if (const int first = bars->first > 1 ? numbered_bar(transcription, bars->first).first_beat : 0; first > 0)
        range.first = first;
    if (bars->last && *bars->last - first_bar_number(transcription, all) + 1 < count(all))
        range.last = std::max(range.begin() + 1, numbered_bar(transcription, *bars->last).end_beat());
    extend_grid(transcription.grid, range.last.value_or(range.begin()));
    return range;
}

void extend_grid(BeatGrid& grid, int beat) {
    const int had = count(grid.beats);
    if (beat < had) return;
    const std::vector<BarSpan> bars = bars_between(grid, had, beat + 1);
    for (int next = had; next <= beat; ++next)
        grid.beats.push_back(
            {grid.time_at(next), bars[bar_at(bars, next)].first_beat == next, grid.beats.back().signature});
}

}  // namespace earscore
