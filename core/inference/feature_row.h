#pragma once

// What the beat and note features are built from. The networks were trained on these encodings and their constants, so
// a change to any needs them trained again.

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <utility>
#include <vector>

#include "model/chords.h"
#include "numeric/table.h"

namespace earscore {

/// Marks that are spread from `low` to `high`, a column each.
struct FeatureScale {
    double low = 0;
    double high = 1;
    int marks = 2;
};

class FeatureRow {
public:
    void add(double value) { values_.push_back(static_cast<float>(value)); }
    void flag(bool value) { add(value ? 1 : 0); }
    void skip(int size) { values_.resize(values_.size() + size); }
    void one_of(int index, int size) {
        skip(size);
        if (index >= 0) values_[values_.size() - size + index] = 1;
    }
    /// Shares a 1 between the two nearest of `size` marks from `low` to `high`.
    void scale(double value, double low, double high, int size) {
        const double at = std::clamp((value - low) / (high - low), 0.0, nearly_one) * (size - 1);
        const std::size_t below = values_.size() + static_cast<std::size_t>(at);
        skip(size);
        values_[below + 1] = static_cast<float>(at - std::floor(at));
        values_[below] = 1 - values_[below + 1];
    }
    void log_scale(double value, double low, double high, int size) {
        scale(std::log(std::max(value, low)), std::log(low), std::log(high), size);
    }
    void scale(double value, FeatureScale on) { scale(value, on.low, on.high, on.marks); }
    void log_scale(double value, FeatureScale on) { log_scale(value, on.low, on.high, on.marks); }
    /// The logarithm of a ratio of two lengths, kept within bounds.
    void ratio(double a, double b) {
        const double log_ratio = std::log((a + length_floor) / (b + length_floor));
        add(std::clamp(log_ratio, -widest_log_ratio, widest_log_ratio) / log_ratio_unit);
    }
    void angle(double turns) {
        values_.push_back(std::cos(static_cast<float>(2 * std::numbers::pi * turns)));
        values_.push_back(std::sin(static_cast<float>(2 * std::numbers::pi * turns)));
    }

    /// Whether the music starts or stops here. One row of hundreds has this, so it is said loudly.
    void ends(bool first, bool last) {
        add(first ? 4 : 0);
        add(last ? 4 : 0);
    }

    std::vector<float> take() { return std::exchange(values_, {}); }

    /// Moves the row to the end of a table, which takes its width from the first row.
    void move_to(Table& table, int all_rows = 1) {
        if (table.rows() == 0) table = Table(0, static_cast<int>(values_.size()));
        table.reserve(all_rows);
        table.append(values_);
        values_.clear();
    }

private:
    static constexpr double nearly_one = 0.99999;  // so that a mark always lies above
    static constexpr Seconds length_floor = 0.005;
    static constexpr double widest_log_ratio = 3;
    static constexpr double log_ratio_unit = 1.5;

    std::vector<float> values_;
};

using Chroma = std::array<float, 12>;

/// For each chord, the pitch classes before it and those from it on, fading over `span` chords.
struct FadingChroma {
    FadingChroma(const std::vector<Note>& notes, const std::vector<Chord>& chords, double span);

    /// 0 where the harmony stays as it was, 1 where nothing stays.
    double change(int chord) const;

    std::vector<Chroma> before, after;
};

/// How long since the pedal last went down, and how long until it next does; and whether it is down.
struct PedalState {
    PedalState(const std::vector<Pedal>& pedal, Seconds time);

    bool down = false;
    Seconds since = 10;
    Seconds until = 10;
};

}  // namespace earscore
