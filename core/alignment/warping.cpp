// A state is a row r of the recording and a column c of the score. With `likeness` the cosine of their profiles,
//
//   total(r, c) = likeness(r, c) + max over k from 0 to 4 of  total(r - 1, c - k) - step_costs[k]
//
// `banded_path` solves this near the diagonal. `free_path` takes `par` off each likeness, and may also enter any cell
// from the best total of any earlier row, for `entry_cost`. There, `par` and the step costs fade with the row's
// strength, so that silence is free.

#include "alignment/warping.h"

#include <cmath>
#include <limits>

#include "numeric/indices.h"

namespace earscore {
namespace {

constexpr std::array<float, 5> step_costs{0.05F, 0, 0.05F, 0.12F, 0.25F};  // by the number of columns advanced
constexpr int longest_step = step_costs.size() - 1;
constexpr std::uint8_t entry = step_costs.size();
constexpr float impossible = -std::numeric_limits<float>::infinity();
constexpr float noise_floor = 25;  // in a profile's units: rows much weaker than this resemble nothing

int dot(const Profiles::Row& a, const Profiles::Row& b) {
    int sum = 0;
    for (int i = 0; i < Profiles::width; ++i) sum += std::int16_t{a[i]} * std::int16_t{b[i]};
    return sum;
}

std::vector<float> inverse_lengths(const Profiles& profiles) {
    std::vector<float> scales;
    for (const Profiles::Row& row : profiles.rows)
        scales.push_back(1 / std::sqrt(static_cast<float>(dot(row, row)) + noise_floor * noise_floor));
    return scales;
}

struct Step {
    float total = impossible;
    std::uint8_t length = 0;
};

/// The best way into a cell, given the totals of the row before; `straight` is the index that a step of 0 comes from.
Step best_step(const std::vector<float>& totals, int straight, float cost_scale) {
    Step best;
    for (int length = std::max(0, straight - count(totals) + 1); length <= std::min(longest_step, straight); ++length) {
        const float total = totals[straight - length] - cost_scale * step_costs[length];
        if (total > best.total) best = {total, static_cast<std::uint8_t>(length)};
    }
    return best;
}

}  // namespace

Path free_path(const Profiles& recording, const Profiles& score, double par, double entry_cost) {
    const int rows = count(recording.rows);
    const int columns = count(score.rows);
    const std::vector<float> row_scales = inverse_lengths(recording);
    const std::vector<float> column_scales = inverse_lengths(score);
    std::vector<std::uint8_t> steps(static_cast<std::size_t>(rows) * columns);
    std::vector<int> leaders;  // for each row, the column of the best path up to it
    std::vector<float> totals(columns, impossible);
    std::vector<float> next(columns);
    float best = 0;
    for (int row = 0; row < rows; ++row) {
        // Silence neither gains nor loses, so that a pause does not end a passage.
        const float presence = 1 - std::pow(noise_floor * row_scales[row], 2.0F);
        for (int column = 0; column < columns; ++column) {
            Step step = best_step(totals, column, presence);
            // Of two passages that are alike, the earlier one is taken to be played.
            const auto entering = static_cast<float>(best - entry_cost * (1 + 0.25 * column / columns));
            if (entering > step.total) step = {entering, entry};
            const float likeness = static_cast<float>(dot(recording.rows[row], score.rows[column])) * row_scales[row] *
                                   column_scales[column];
            next[column] = step.total + likeness - presence * static_cast<float>(par);
            steps[static_cast<std::size_t>(row) * columns + column] = step.length;
        }
        std::swap(totals, next);
        const int leader = argmax(totals);
        leaders.push_back(totals[leader] > best ? leader : no_column);
        best = std::max(best, totals[leader]);
    }
    Path path{std::vector<int>(rows), best};
    int column = no_column;
    for (int row = rows - 1; row >= 0; --row) {
        path.columns[row] = column = column == no_column ? leaders[row] : column;
        if (column == no_column) continue;
        const std::uint8_t step = steps[static_cast<std::size_t>(row) * columns + column];
        column = step == entry ? no_column : column - step;
    }
    return path;
}

Path banded_path(const Profiles& recording, const Profiles& score, int radius) {
    const int rows = count(recording.rows);
    const int width = 2 * radius + 1;
    const std::vector<float> row_scales = inverse_lengths(recording);
    const std::vector<float> column_scales = inverse_lengths(score);
    std::vector<std::uint8_t> steps(static_cast<std::size_t>(rows) * width);
    std::vector<float> totals(width);
    std::vector<float> next(width);
    for (int row = 0; row < rows; ++row) {
        const float leader = std::ranges::max(totals);  // taken off, so that long paths keep their precision
        for (int cell = 0; cell < width; ++cell) {
            const Step step = best_step(totals, cell + 1, 1);
            const int column = row - radius + cell;
            const float likeness = column < 0 || column >= count(score.rows)
                                       ? 0
                                       : static_cast<float>(dot(recording.rows[row], score.rows[column])) *
                                             row_scales[row] * column_scales[column];
            next[cell] = step.total - leader + likeness;
            steps[static_cast<std::size_t>(row) * width + cell] = step.length;
        }
        std::swap(totals, next);
    }
    Path path{std::vector<int>(rows)};
    for (int row = rows - 1, cell = argmax(totals); row >= 0; --row) {
        path.columns[row] = row - radius + cell;
        cell += 1 - steps[static_cast<std::size_t>(row) * width + cell];
    }
    return path;
}

}  // namespace earscore
