#include "runtime/matrix.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <numeric>

namespace earscore::runtime {
namespace {

constexpr int column_step = 32;  // the most that one vector of weights serves

/// How far a grain lets each output's weights be scaled.
struct WeightLimits {
    float length;
    float largest;
};

WeightLimits weight_limits(Grain grain) {
    if (grain == Grain::coarse) return {190, 127};  // which makes the weights and the inputs about as exact
    if (grain == Grain::raised) return {248, 74};   // a larger pair could saturate the instruction
    return {fine_length, fine_length};
}

float input_length(Grain grain, int width) {
    if (grain == Grain::fine) return fine_length;
    const float rounding = std::sqrt(static_cast<float>(width)) / 2;  // can add so much to a length
    const float length = 32767 / (weight_limits(grain).length + rounding) - rounding;
    return grain == Grain::raised ? std::min<float>(length, raised_zero - 1) : length;
}

int padded_columns(int outputs) { return (outputs + column_step - 1) / column_step * column_step; }

int rounded(float value) { return static_cast<int>(value + std::copysign(0.5F, value)); }

/// Through its bits, which are in the same order, so that the compiler may use vectors.
float largest_magnitude(std::span<const float> values) {
    int largest = 0;
    for (const float value : values) largest = std::max(largest, std::bit_cast<int>(std::abs(value)));
    return std::bit_cast<float>(largest);
}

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
      starts_(padded_columns(outputs_) / 2),
      units_(padded_columns(outputs_)) {
    need(weights.size() > 0);
    std::vector<float> own(std::size_t{2} * pairs());
    for (int column = 0; column < outputs_; ++column) {
        const float* first = weights.data() + column * weights.strides[1];
        for (std::ptrdiff_t input = 0, step = weights.strides[0]; input < inputs_; ++input)
            own[input] = first[input * step];
        set_column(column, own, grain);
    }
}

void Matrix::set_column(int column, std::span<const float> weights, Grain grain) {
    const bool is_fine = grain == Grain::fine;
    const float square = std::transform_reduce(weights.begin(), weights.end(), weights.begin(), 1e-24F);
    need(std::isfinite(square), "its weights are not numbers");
    const auto [length, largest] = weight_limits(grain);
    float unit = std::sqrt(square) / length;
    if (!is_fine) unit = std::max(unit, largest_magnitude(weights) / largest);
    units_[column] = is_fine ? unit : unit * 0x1p-16F;

    // A lane of bytes has two columns, a vector's width apart.
    const std::ptrdiff_t lanes = kernels().lanes;
    const std::ptrdiff_t vector = column / vector_columns(grain);
    const unsigned bits = is_fine ? 16 : 8;
    const unsigned shift = !is_fine && column / lanes % 2 == 1 ? 16 : 0;
    std::vector<int> whole(weights.size());
    std::ranges::transform(weights, whole.begin(), [factor = 1 / unit](float own) { return rounded(own * factor); });
    const auto field = [&](std::size_t input) { return static_cast<unsigned>(whole[input]) & ((1U << bits) - 1); };
    Pair* lane = weights_.data() + vector * pairs() * lanes + column % lanes;
    for (std::size_t input = 0; input < whole.size(); input += 2, lane += lanes)
        *lane |= static_cast<Pair>((field(input) | field(input + 1) << bits) << shift);
    if (grain != Grain::raised) return;
    const int start = -raised_zero * std::reduce(whole.begin(), whole.end());
    starts_.data()[vector * lanes + column % lanes] |= shift == 0 ? fine_pair(start, 0) : fine_pair(0, start);
}

Term Matrix::times(const Rows& rows, int first_row) const {
    return {rows.rows_.data() + std::ptrdiff_t{first_row} * rows.pairs(), rows.units_.data() + first_row,
            weights_.data(), units_.data(), starts_.data()};
}

std::vector<float> padded_bias(const Tensor& bias, int outputs) {
    std::vector<float> padded(padded_columns(outputs));
    if (!bias) return padded;
    const Tensor ordered = bias.reshaped({outputs});
    std::ranges::copy(ordered.values(), padded.begin());
    return padded;
}

}  // namespace earscore::runtime
