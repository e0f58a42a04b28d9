#include "earscore/metre.h"

#include <algorithm>
#include <cmath>

#include "numeric/indices.h"
#include "numeric/quantile.h"

namespace earscore {

std::string to_string(TimeSignature signature) {
    return std::to_string(signature.numerator) + "/" + std::to_string(signature.denominator);
}

double BeatGrid::position_at(Seconds time) const {
    const auto after = std::ranges::upper_bound(beats.begin() + 1, beats.end() - 1, time, {}, &Beat::time);
    const auto before = std::prev(after);
    return static_cast<double>(before - beats.begin()) + (time - before->time) / (after->time - before->time);
}

Seconds BeatGrid::time_at(double position) const {
    const double whole = std::clamp(std::floor(position), 0.0, static_cast<double>(beats.size() - 2));
    const auto index = static_cast<std::size_t>(whole);
    return std::lerp(beats[index].time, beats[index + 1].time, position - whole);
}

const Beat& BeatGrid::beat_at(double position) const {
    return beats[static_cast<std::size_t>(std::clamp(position, 0.0, static_cast<double>(beats.size() - 1)))];
}

double BeatGrid::tempo() const {
    std::vector<Seconds> lengths;
    for (std::size_t i = 1; i < beats.size(); ++i) lengths.push_back(beats[i].time - beats[i - 1].time);
    return 60 / median(lengths);
}

std::vector<BarSpan> bars_between(const BeatGrid& grid, Fraction from, Fraction to) {
    const auto& beats = grid.beats;
    int start = static_cast<int>(std::ranges::find(beats, true, &Beat::downbeat) - beats.begin());
    while (start > from) start -= beats.front().signature.beats();
    std::vector<BarSpan> bars;
    Fraction quarters;
    while (bars.empty() || start < to) {
        const TimeSignature signature = grid.beat_at(start).signature;
        int length = signature.beats();
        for (int beat = std::max(start + 1, 0); beat < std::min(start + length, count(beats)); ++beat) {
            if (beats[beat].downbeat) length = beat - start;
        }
        if (start + length > from) {
            bars.push_back({start, length, signature.beat_length(), signature.with_beats(length), quarters});
            quarters = quarters + signature.beat_length() * length;
        }
        start += length;
    }
    return bars;
}

int bar_at(const std::vector<BarSpan>& bars, Fraction position) {
    const auto after = std::ranges::upper_bound(bars, position.floor(), {}, &BarSpan::first_beat);
    return std::max(0, static_cast<int>(after - bars.begin()) - 1);
}

Fraction quarters_at(const std::vector<BarSpan>& bars, Fraction position) {
    const BarSpan& bar = bars[bar_at(bars, position)];
    return bar.start + (position - bar.first_beat) * bar.beat_length;
}

}  // namespace earscore
