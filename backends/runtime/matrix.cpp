#include "runtime/matrix.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>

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
    std::vector<Pair> packed(pairs);
    for (int column = 0; column < outputs_; ++column) {
        const float* first_weight = weights.data() + column * weights.strides[1];
        for (std::ptrdiff_t input = 0, step = weights.strides[0]; input < inputs_; ++input)
            own[input] = first_weight[input * step];
        const float square = std::transform_reduce(own.begin(), own.end(), own.begin(), 1e-24F);
        need(std::isfinite(square), "its weights are not numbers");
        float unit = std::sqrt(square) / (is_coarse ? coarse_weight_length : fine_length);
        if (is_coarse)
            unit = std::max({unit, std::ranges::max(own) / largest_byte, -std::ranges::min(own) / largest_byte});
        units_[column] = is_coarse ? unit * 0x1p-16F : unit;
        // A coarse lane has two columns, a vector's width apart.
        const std::ptrdiff_t vector = column / lanes / (is_coarse ? 2 : 1);
        Pair* lane = weights_.data() + vector * pairs * lanes + column % lanes;
        const unsigned bits = is_coarse ? 8 : 16;
        const unsigned shift = is_coarse && column / lanes % 2 == 1 ? 16 : 0;
        const auto field = [bits, factor = 1 / unit](float weight) {
            return static_cast<unsigned>(rounded(weight * factor)) & ((1U << bits) - 1);
        };
        for (std::ptrdiff_t pair = 0; pair < pairs; ++pair)
            packed[pair] = static_cast<Pair>((field(own[2 * pair]) | field(own[2 * pair + 1]) << bits) << shift);
        for (std::ptrdiff_t pair = 0; pair < pairs; ++pair) lane[pair * lanes] |= packed[pair];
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
