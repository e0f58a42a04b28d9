#include "runtime/linear.h"

#include <algorithm>

namespace earscore::runtime {
namespace {

constexpr int rows_at_once = 48;

}  // namespace

Linear::Linear(const Tensor& weights, const Tensor& bias, bool is_rectified)
    : weights_(weights, Grain::fine), bias_(padded_bias(bias, weights_.outputs())), is_rectified_(is_rectified) {
    for (int input = 0; input < inputs(); ++input) {
        int output = 0;
        while (output < weights_.outputs() &&
               weights.data()[input * weights.strides[0] + output * weights.strides[1]] == 0)
            ++output;
        if (output == weights_.outputs()) ignored_.push_back(input);
    }
}

void Linear::apply(const Rows& rows, int many, const float* addend, float* out) const {
    const Term term = weights_.times(rows, 0);
    kernels().multiply(
        {Grain::fine, {&term, 1}, many, rows.pairs(), weights_.outputs(), bias_.data(), addend, is_rectified_, out});
}

Tensor Linear::operator()(const Tensor& input) const {
    need(input.rank() > 0 && input.shape.back() == inputs());
    const Tensor ordered = input.row_major();
    Shape shape = input.shape;
    shape.back() = weights_.outputs();
    Tensor out(shape);
    Rows rows(Grain::fine, rows_at_once, inputs());
    const Tensor heeded({rows_at_once, inputs()});
    const std::ptrdiff_t all = input.size() / inputs();
    for (std::ptrdiff_t first = 0; first < all; first += rows_at_once) {
        const std::ptrdiff_t many = std::min<std::ptrdiff_t>(rows_at_once, all - first);
        std::span<const float> values = ordered.values().subspan(first * inputs(), many * inputs());
        if (!ignored_.empty()) {
            std::ranges::copy(values, heeded.data());
            for (std::ptrdiff_t row = 0; row < many; ++row) {
                for (const int ignored : ignored_) heeded.data()[row * inputs() + ignored] = 0;
            }
            values = heeded.values().first(values.size());
        }
        rows.set(0, values);
        apply(rows, static_cast<int>(many), nullptr, out.data() + first * shape.back());
    }
    return out;
}

}  // namespace earscore::runtime
