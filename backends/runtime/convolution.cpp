#include "runtime/convolution.h"

#include <algorithm>

#include "numeric/indices.h"

namespace earscore::runtime {
namespace {

// Narrower layers gain little from the coarse grain, and wider ones would be left too few bits.
constexpr int least_coarse_width = 32;
constexpr int most_coarse_width = 96;

int weights_size(const Node& node, const Graph& graph, int axis) { return graph.constant(node.input(1)).shape[axis]; }

}  // namespace

Convolution::Convolution(const Node& node, const Graph& graph, bool may_be_coarse)
    : in_time_(node, 0, weights_size(node, graph, 2)),
      across_(node, 1, weights_size(node, graph, 3)),
      offsets_(node.integers("columns")),
      fixed_width_(node.integer("width", 0)),
      is_rectified_(node.numbers.contains("rectified")),
      bias_(padded_bias(graph.constant(node.input(2)), weights_size(node, graph, 0))) {
    need(across_.stride == 1 && node.integer("group", 1) == 1);
    need(node.input(2).empty() || graph.constant(node.input(2)));
    const Tensor weights = graph.constant(node.input(1));
    const int outputs = weights.shape[0];
    const int inputs = weights.shape[1];
    if (may_be_coarse && kernels().has_coarse_grain && node.numbers.contains("rectified_input") &&
        std::min(inputs, outputs) >= least_coarse_width && inputs <= most_coarse_width)
        grain_ = Grain::coarse;
    for (int tap = count(offsets_); tap < across_.size; ++tap) offsets_.push_back(across_.offset(tap));
    need(count(offsets_) == across_.size && fixed_width_ >= 0 && fixed_width_ < longest_reach);
    for (const int offset : offsets_) need(std::abs(offset) < longest_reach);
    for (int frame = 0; frame < in_time_.size; ++frame) {
        for (int column = 0; column < across_.size; ++column) {
            const Tensor tap = weights.sliced(2, frame, 1).sliced(3, column, 1).reshaped({outputs, inputs});
            taps_.emplace_back(tap.transposed({1, 0}), grain_);
        }
    }
    stride = in_time_.stride;
    ahead = in_time_.offset(in_time_.size - 1);
    needs_earlier = stride - 1;
}

LinesShape Convolution::shape_from(const LinesShape& input) const {
    need(input.channels == taps_.front().inputs());
    return {in_time_.outputs_from(input.frames), fixed_width_ > 0 ? fixed_width_ : across_.outputs_from(input.columns),
            taps_.front().outputs()};
}

Convolution::RoundedLines::RoundedLines(const Convolution& layer, const Lines& input)
    : input_(input), margin_(std::max(0, -std::ranges::min(layer.offsets_))) {
    const int reached = layer.shape_from(input.shape).columns + std::ranges::max(layer.offsets_);
    for (int line = 0; line < layer.in_time_.span(); ++line)
        lines_.emplace_back(layer.grain_, margin_ + std::max(input.shape.columns, reached), input.shape.channels);
}

void Convolution::RoundedLines::reach(int frame) {
    for (; next_ <= std::min(frame, input_.shape.frames - 1); ++next_)
        lines_[next_ % lines_.size()].set(margin_, input_.values(next_));
}

LineLayer::Maker DenseConvolution::maker(const Lines& input) const {
    return [this, frames = input.shape.frames, shape = shape_from(input.shape), rounded = RoundedLines(*this, input),
            terms = std::vector<Term>()](int frame, const float* addend, float* out) mutable {
        rounded.reach(frame * stride + ahead);
        if (!out) return;
        terms.clear();
        for (int tap = 0; tap < count(taps_); ++tap) {
            if (const int from = frame_of(tap, frame); from >= 0 && from < frames)
                terms.push_back(taps_[tap].times(rounded[from], rounded.margin() + offset_of(tap)));
        }
        need(!terms.empty());
        kernels().multiply({grain_, terms, shape.columns, taps_.front().pairs(), shape.channels, bias_.data(), addend,
                            is_rectified_, out});
    };
}

}  // namespace earscore::runtime
