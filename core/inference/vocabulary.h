#pragma once

// What the beat and note networks can say. Each gives a row of probabilities: its heads, one after another.
// A change here needs both networks trained again.

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

#include "earscore/fraction.h"
#include "earscore/metre.h"
#include "earscore/transcription.h"

namespace earscore {

/// Only the last columns of either network's features depend on velocity. The shipped networks give them no weight.
inline constexpr int velocity_columns = 3;
/// The first columns of the note network's features depend on pitches and onsets alone. Its `key` head reads no others.
inline constexpr int key_columns = 100;

/// One distribution within a row.
struct Classes {
    int first = 0;
    int size = 0;

    constexpr int end() const { return first + size; }
    constexpr Classes then(std::integral auto next_size) const { return {end(), static_cast<int>(next_size)}; }
    template <class T>
    std::span<T> of(std::span<T> row) const {
        return row.subspan(first, size);
    }
};

inline constexpr auto known_signatures = std::to_array<TimeSignature>(
    {{4, 4}, {3, 4}, {2, 4},  {2, 2},  {6, 8},   {3, 8}, {9, 8},  {12, 8}, {3, 2}, {6, 4}, {4, 2},
     {4, 8}, {2, 8}, {6, 16}, {9, 16}, {12, 16}, {9, 4}, {12, 4}, {5, 4},  {5, 8}, {7, 4}, {7, 8}});

/// A bar's number of beats together with a beat's place in it: 2, 3, 4, 5 and 7 classes in turn.
inline constexpr int bar_place_count = 21;
/// -1 for a bar length that the networks do not know.
constexpr int bar_place_class(int beats, int place) {
    return beats == 7 ? 14 + place : beats < 2 || beats > 5 ? -1 : beats * (beats - 1) / 2 - 1 + place;
}

inline constexpr int phase_count = 24;
inline constexpr int period_count = 48;
inline constexpr Seconds shortest_beat = 0.12;
inline constexpr Seconds longest_beat = 6;
inline const double period_step = std::log(longest_beat / shortest_beat) / (period_count - 1);
inline double period_class_of_log(double log_period) {
    return std::clamp((log_period - std::log(shortest_beat)) / period_step, 0.0, period_count - 1.0);
}
inline double period_class(Seconds period) { return period_class_of_log(std::log(period)); }
inline Seconds period_of_class(double period) { return shortest_beat * std::exp(period * period_step); }

/// A row a chord.
namespace beat_heads {
inline constexpr Classes phase{0, phase_count};  ///< the chord's written place in its beat
inline constexpr Classes period = phase.then(period_count);
inline constexpr Classes bar_place = period.then(bar_place_count);
inline constexpr Classes signature = bar_place.then(known_signatures.size());
inline constexpr std::array all{phase, period, bar_place, signature};
}  // namespace beat_heads

/// The numbers of equal parts that a beat is divided into.
inline constexpr std::array beat_divisions{1, 2, 3, 4, 5, 6, 7, 8, 9, 12, 16, 18, 24};

/// Every point of those divisions.
inline constexpr auto beat_points = [] {
    std::array<Fraction, 54> points;
    std::size_t size = 0;
    for (const int parts : beat_divisions) {
        for (int part = 0; part < parts; ++part) {
            if (std::gcd(part, parts) == 1) points.at(size++) = {part, parts};
        }
    }
    return points;
}();

/// In beats.
inline constexpr auto note_values = std::to_array<Fraction>(
    {{1, 24}, {1, 18}, {1, 16}, {1, 12}, {1, 9}, {1, 8}, {1, 6}, {3, 16}, {1, 5}, {2, 9}, {1, 4}, {1, 3}, {3, 8},
     {1, 2},  {2, 3},  {3, 4},  {5, 6},  {7, 8}, {1, 1}, {7, 6}, {5, 4},  {4, 3}, {3, 2}, {5, 3}, {7, 4}, {2, 1},
     {9, 4},  {7, 3},  {5, 2},  {8, 3},  {3, 1}, {7, 2}, {4, 1}, {9, 2},  {5, 1}, {6, 1}, {8, 1}, {12, 1}});

/// The nearest by ratio.
inline int value_class(double beats) {
    static const auto bounds = [] {
        std::array<double, note_values.size() - 1> between{};
        for (std::size_t i = 0; i < between.size(); ++i)
            between[i] = std::sqrt((note_values[i] * note_values[i + 1]).to_double());
        return between;
    }();
    return static_cast<int>(std::ranges::lower_bound(bounds, beats) - bounds.begin());
}

inline constexpr int farthest_reach = 8;
inline constexpr int flattest_key = -7;
inline constexpr int flattest_spelling = -15;  ///< F double flat, on the line of fifths
inline constexpr std::array level_factors{1.0, 2.0, 3.0, 1 / 2.0, 1 / 3.0};

/// A row a note.
namespace note_heads {
inline constexpr Classes point{0, beat_points.size()};
inline constexpr Classes joins = point.then(2);  ///< 1: in one chord with the note before it in its hand
inline constexpr Classes value = joins.then(note_values.size());
/// n: the note ends on its hand's nth next onset; 0: on none of the next `farthest_reach`.
inline constexpr Classes reach = value.then(farthest_reach + 1);
inline constexpr Classes role = reach.then(3);
inline constexpr Classes hand = role.then(2);
inline constexpr Classes spelling_key = hand.then(15);  ///< the signature that the spellings are meant for
inline constexpr Classes spelling = spelling_key.then(35);
inline constexpr Classes bar_place = spelling.then(bar_place_count);
inline constexpr Classes signature = bar_place.then(known_signatures.size());
inline constexpr Classes level = signature.then(level_factors.size());  ///< given beats to a written one; only taught
inline constexpr Classes key = level.then(spelling_key.size);
inline constexpr std::array all{point,        joins,    value,     reach,     role,  hand,
                                spelling_key, spelling, bar_place, signature, level, key};
}  // namespace note_heads

}  // namespace earscore
