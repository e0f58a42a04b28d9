#pragma once

// The lists of the timeline, whose items each hold from their `time` up to the next one's.

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include "earscore/transcription.h"
#include "numeric/indices.h"

namespace earscore {

/// A time early in the bar. What holds then holds for the bar.
inline Seconds time_in(const BarSpan& bar, const BeatGrid& grid) { return grid.time_at(bar.first_beat + 0.5); }

/// The first change also holds before its time; without any, the default does.
template <class Change>
Change in_force(const std::vector<Change>& changes, Seconds time) {
    if (changes.empty()) return {};
    return *std::prev(std::ranges::upper_bound(changes.begin() + 1, changes.end(), time, {}, &Change::time));
}

/// The changes of one part or staff.
template <class Change, class Owner>
std::vector<Change> those_with(std::vector<Change> changes, Owner Change::* member, Owner owner) {
    std::erase_if(changes, [&](const Change& change) { return change.*member != owner; });
    return changes;
}

/// The change that holds in each bar, with that bar's time.
template <class Change>
std::vector<Change> by_bar(const std::vector<Change>& changes, const BeatGrid& grid, const std::vector<BarSpan>& bars) {
    std::vector<Change> states;
    for (const BarSpan& bar : bars) {
        states.push_back(in_force(changes, time_in(bar, grid)));
        states.back().time = grid.time_at(bar.first_beat);
    }
    return states;
}

/// The reverse: leaves out each state that is like the one before. The first is given the time 0, or an earlier one.
template <class Change>
std::vector<Change> changes_among(std::vector<Change> states) {
    const auto repeats = std::ranges::unique(states, [](const Change& before, Change next) {
        next.time = before.time;
        return next == before;
    });
    states.erase(repeats.begin(), repeats.end());
    if (!states.empty()) states.front().time = states.size() > 1 && states[1].time <= 0 ? states.front().time : 0;
    return states;
}

/// A stretch of the timeline. Where it begins or ends with the piece, it has no bound.
struct TimeSpan {
    Seconds from = -std::numeric_limits<Seconds>::infinity();
    Seconds to = std::numeric_limits<Seconds>::infinity();

    /// Of a note's onset, or a change's time: one a little ahead of a bar line belongs to the new bar.
    bool holds(Seconds time) const { return time + key_change_slack >= from && time + key_change_slack < to; }
};

/// Has `set` alter what holds within a span, and leaves what holds outside it.
template <class Change>
void set_within(std::vector<Change>& changes, TimeSpan span, const auto& set) {
    if (changes.empty()) changes.emplace_back();
    changes.front().time = -std::numeric_limits<Seconds>::infinity();
    for (const Seconds edge : {span.from, span.to}) {
        const auto after = std::ranges::upper_bound(changes, edge + key_change_slack, {}, &Change::time);
        if (std::isinf(edge) || after[-1].time > edge - key_change_slack) continue;
        changes.insert(after, Change(after[-1]))->time = edge;
    }
    for (Change& change : changes) {
        if (span.holds(change.time)) set(change);
    }
    changes.front().time = changes.size() > 1 ? changes[1].time - 1 : 0;
    changes = changes_among(std::move(changes));
}

/// Whether pairs of eighths are written even, to be swung, at a time.
inline bool swings_at(const Transcription& transcription, Seconds time) {
    return in_force(transcription.hints, time).swing.value_or(transcription.swing);
}

}  // namespace earscore
