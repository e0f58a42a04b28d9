#include "model/regrid.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "numeric/indices.h"
#include "numeric/rounding.h"

namespace earscore {
namespace {

constexpr Seconds same_time = 1e-5;       // JSON keeps microseconds
constexpr Seconds same_beat = 0.07;       // as in scoring beats
constexpr int widest_bridge = 4;          // beats between two that both grids have, over which positions are scaled
constexpr double farthest_scaling = 0.3;  // beats between such a position and that of the same time

/// From positions on one grid to those on another.
class GridMap {
public:
    GridMap(const BeatGrid& from, const BeatGrid& to) : from_(from), to_(to) {
        const auto are_same = [](const Beat& a, const Beat& b) {
            return std::abs(a.time - b.time) < same_time && a.signature.is_compound() == b.signature.is_compound();
        };
        const int most = std::min(count(from.beats), count(to.beats));
        while (head_ < most && are_same(from.beats[head_], to.beats[head_])) ++head_;
        while (head_ + tail_ < most && are_same(from.beats.rbegin()[tail_], to.beats.rbegin()[tail_])) ++tail_;
        for (int beat = 0; beat < count(from.beats); ++beat) {
            const int other = nearest(to.position_at(from.beats[beat].time));
            if (std::abs(to.time_at(other) - from.beats[beat].time) < same_beat &&
                (shared_.empty() || other > shared_.back().second))
                shared_.emplace_back(beat, other);
        }
    }

    bool has_changed(Fraction position) const {
        if (head_ == count(from_.beats) && head_ == count(to_.beats)) return false;
        return (head_ == 0 || position >= head_ - 1) && (tail_ == 0 || position < count(from_.beats) - tail_);
    }

    Fraction operator()(Fraction position) const {
        if (!has_changed(position))
            return position < head_ || tail_ == 0 ? position : position + count(to_.beats) - count(from_.beats);
        const double by_time = to_.position_at(from_.time_at(position.to_double()));
        const auto after = std::ranges::upper_bound(shared_, position.floor(), {}, &std::pair<int, int>::first);
        if (after != shared_.begin() && after != shared_.end() && after->first - after[-1].first <= widest_bridge) {
            const Fraction scale(after->second - after[-1].second, after->first - after[-1].first);
            const Fraction scaled = (position - after[-1].first) * scale + after[-1].second;
            if ((48 % scaled.denominator() == 0 || scale == 1) &&
                std::abs(scaled.to_double() - by_time) < farthest_scaling)
                return scaled;
        }
        const int parts = to_.beat_at(by_time).signature.is_compound() || position.denominator() % 3 == 0 ? 6 : 4;
        return {std::llround(by_time * parts), parts};
    }

private:
    const BeatGrid& from_;
    const BeatGrid& to_;
    int head_ = 0;  // beats that the two begin with alike
    int tail_ = 0;
    std::vector<std::pair<int, int>> shared_;
};

}  // namespace

void replace_grid(Transcription& transcription, BeatGrid grid) {
    const GridMap map(transcription.grid, grid);
    for (WrittenNote& note : transcription.notes) {
        using enum NoteField;
        NoteRhythm& rhythm = note.rhythm;
        const int bar = transcription.grid.beat_at(rhythm.onset.to_double()).signature.beats();
        const bool begins_within = map.has_changed(rhythm.onset);
        // A long note that reaches far from the stretch keeps its end.
        const bool is_near =
            begins_within ? map.has_changed(note.end() - bar) || map.has_changed(note.end()) || rhythm.value <= bar
                          : map.has_changed(note.end()) && map.has_changed(rhythm.onset + bar);
        const Fraction end = map(note.end());
        rhythm.onset = map(rhythm.onset);
        if (rhythm.value > 0)
            rhythm.value = std::max(end - rhythm.onset, begins_within ? Fraction(1, 16) : Fraction(1, 48));
        if (begins_within) note.reopen({role, onset, voice, fermata, marks});
        if (is_near) note.reopen({value, voice});
    }
    std::vector<int>& doubts = transcription.doubtful_beats;
    std::erase_if(doubts, [&](int beat) { return map.has_changed(beat); });
    for (int& beat : doubts) beat = static_cast<int>(map(beat).floor());
    transcription.grid = std::move(grid);
}

}  // namespace earscore
