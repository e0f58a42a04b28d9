#include "runtime/linear.h"

#include <algorithm>

#include "numeric/indices.h"

namespace earscore::runtime {
namespace {

constexpr int rows_at_once = 48;
// The fewer inputs share a sum of 16 bits, the more bits each has: these are left within about 2%.
constexpr int coarse_part = 64;
constexpr int most_parts = 4;

}  // namespace

Linear::Linear(const Tensor& weights, const Tensor& bias, bool is_rectified, bool may_be_coarse)
    : inputs_(weights.shape[0]),
      outputs_(weights.shape[1]),
      bias_(padded_bias(bias, outputs_)),
      is_rectified_(is_rectified) {
    need(weights.size() > 0);
    // A layer that gives a network's answers has any number of outputs, and stays fine.
    if (may_be_coarse && kernels().has_coarse_grain && inputs_ % coarse_part == 0 && outputs_ % coarse_part == 0 &&
        inputs_ <= most_parts * coarse_part)
        grain_ = Grain::raised;
    const int part = grain_ == Grain::fine ? inputs_ : coarse_part;
    for (int first = 0; first < inputs_; first += part) parts_.emplace_back(weights.sliced(0, first, part), grain_);
    for (int input = 0; input < inputs_; ++input) {
        int output = 0;
        while (output < outputs_ && weights.data()[input * weights.strides[0] + output * weights.strides[1]] == 0)
            ++output;
        if (output == outputs_) ignored_.push_back(input);
    }
}

Rows Linear::rows(int many) const { return {grain_, many * count(parts_), parts_.front().inputs()}; }

void Linear::apply(const Rows& rows, int many, const float* addend, float* out) const {
    std::array<Term, most_parts> terms{};
    for (int part = 0; part < count(parts_); ++part) terms.at(part) = parts_[part].times(rows, part);
    kernels().multiply({grain_, std::span(terms).first(parts_.size()), many, rows.pairs(), outputs_, bias_.data(),
                        addend, is_rectified_, out, count(parts_)});
}

Tensor Linear::operator()(const Tensor& input) const {
    need(input.rank() > 0 && input.shape.back() == inputs_);
    const Tensor ordered = input.row_major();
    Shape shape = input.shape;
    shape.back() = outputs_;
    Tensor out(shape);
    Rows rounded = rows(rows_at_once);
    const Tensor heeded({rows_at_once, inputs_});
    const std::ptrdiff_t all = input.size() / inputs_;
    for (std::ptrdiff_t first = 0; first < all; first += rows_at_once) {
        const std::ptrdiff_t many = std::min<std::ptrdiff_t>(rows_at_once, all - first);
        std::span<const float> values = ordered.values().subspan(first * inputs_, many * inputs_);
        if (!ignored_.empty()) {
            std::ranges::copy(values, heeded.data());
            for (std::ptrdiff_t row = 0; row < many; ++row) {
                for (const int ignored : ignored_) heeded.data()[row * inputs_ + ignored] = 0;
            }
            values = heeded.values().first(values.size());
        }
        rounded.set(0, values);
        apply(rounded, static_cast<int>(many), nullptr, out.data() + first * shape.back());
    }
    return out;
}

}  // namespace earscore::runtime
