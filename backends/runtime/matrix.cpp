#include "runtime/matrix.h"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace earscore::runtime {
namespace {

constexpr float coarse_weight_length = 190;  // which makes the weights and the inputs about as exact
constexpr float largest_byte = 127;
constexpr int column_step = 32;  // the most that one vector of weights serves

float input_length(Grain grain, int width) {
    const float rounding = std::sqrt(static_cast<float>(width)) / 2;  // can add so much to a length
    return grain == Grain::fine ? fine_length : 32767 / (coarse_weight_length + rounding) - rounding;
}

int padded_columns(int outputs) { return (outputs + column_step - 1) / column_step * column_step; }

int rounded(float value) { return static_cast<int>(value + std::copysign(0.5F, value)); }

}  // namespace

PairStore::PairStore(std::ptrdiff_t pairs) {
    static_assert(sizeof(Pair) == sizeof(float));
    const Tensor memory({static_cast<int>(std::min<std::ptrdiff_t>(pairs, INT32_MAX))});
    std::memset(memory.data(), 0, (pairs + spare_floats) * sizeof(Pair));
    pairs_ = std::reinterpret_pointer_cast<Pair>(memory.first);
}

Rows::Rows(Grain grain, int rows, int width)
    : grain_(grain), width_(width), rows_(std::ptrdiff_t{rows} * pairs()), units_(rows) {}

void Rows::set(int first_row, std::span<const float> values) {
    kernels().quantise(grain_, values, width_, input_length(grain_, width_),
                       rows_.data() + std::ptrdiff_t{first_row} * pairs(), units_.data() + first_row);
}

Matrix::Matrix(const Tensor& weights, Grain grain)
    : inputs_(weights.shape[0]),
      outputs_(weights.shape[1]),
      weights_(std::ptrdiff_t{padded_columns(outputs_)} * ((inputs_ + 1) / 2)),
      units_(padded_columns(outputs_)) {
    need(weights.size() > 0);
    const bool is_coarse = grain == Grain::coarse;
    const std::ptrdiff_t lanes = kernels().lanes;
    const std::ptrdiff_t pairs = (inputs_ + 1) / 2;
    std::vector<float> own(2 * pairs);
    for (int column = 0; column < outputs_; ++column) {
        float square = 1e-24F;
        float largest = 0;
        for (int input = 0; input < inputs_; ++input) {
            own[input] = weights.data()[input * weights.strides[0] + column * weights.strides[1]];
            square += own[input] * own[input];
            largest = std::max(largest, std::abs(own[input]));
        }
        need(std::isfinite(square), "its weights are not numbers");
        const float unit = is_coarse ? std::max(std::sqrt(square) / coarse_weight_length, largest / largest_byte)
                                     : std::sqrt(square) / fine_length;
        units_[column] = is_coarse ? unit * 0x1p-16F : unit;
        // A coarse lane has two columns, a vector's width apart.
        const std::ptrdiff_t vector = column / lanes / (is_coarse ? 2 : 1);
        Pair* lane = weights_.data() + vector * pairs * lanes + column % lanes;
        const float factor = 1 / unit;
        for (std::ptrdiff_t pair = 0; pair < pairs; ++pair) {
            const int first = rounded(own[2 * pair] * factor);
            const int second = rounded(own[2 * pair + 1] * factor);
            const int bytes = (first & 0xFF) | (second & 0xFF) << 8;
            lane[pair * lanes] |= !is_coarse                ? fine_pair(first, second)
                                  : column / lanes % 2 == 0 ? fine_pair(bytes, 0)
                                                            : fine_pair(0, bytes);
        }
    }
}

Term Matrix::times(const Rows& rows, int first_row) const {
    return {rows.rows_.data() + std::ptrdiff_t{first_row} * rows.pairs(), rows.units_.data() + first_row,
            weights_.data(), units_.data()};
}

std::vector<float> padded_bias(const Tensor& bias, int outputs) {
    std::vector<float> padded(padded_columns(outputs));
    if (!bias) return padded;
    const Tensor ordered = bias.reshaped({outputs});
    std::ranges::copy(ordered.values(), padded.begin());
    return padded;
}

}  // namespace earscore::runtime
