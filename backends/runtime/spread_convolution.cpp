#include <algorithm>

#include "numeric/indices.h"
#include "runtime/convolution.h"

namespace earscore::runtime {

bool SpreadConvolution::suits(const Node& node, const Graph& graph) {
    const Shape shape = graph.constant(node.input(1)).shape;
    const Window in_time(node, 0, shape[2]);
    const Window across(node, 1, shape[3]);
    return node.numbers.contains("rectified_input") && !node.numbers.contains("columns") && in_time.size == 3 &&
           in_time.stride == 1 && in_time.before == in_time.dilation && across.size == 1 &&
           across.before + across.after == 0 && shape[1] <= 2 * most_spread_pairs &&
           shape[0] % Matrix::vector_columns(Grain::coarse) == 0;
}

SpreadConvolution::SpreadConvolution(const Node& node, const Graph& graph, bool may_be_coarse)
    : Convolution(node, graph, may_be_coarse),
      weights_(std::ssize(taps_) * taps_.front().outputs() * taps_.front().pairs()) {
    need(fixed_width_ == 0);
    const int vectors = taps_.front().outputs() / Matrix::vector_columns(grain_);
    const int chunk = spread_chunk(vectors);
    const std::ptrdiff_t pairs = taps_.front().pairs();
    const std::ptrdiff_t lanes = kernels().lanes;
    Pair* next = weights_.data();
    for (int first = 0; first < vectors; first += chunk) {
        for (int pair = 0; pair < pairs; ++pair) {
            for (const Matrix& tap : taps_) {
                for (int vector = first; vector < first + chunk; ++vector)
                    next = std::copy_n(tap.weights() + (vector * pairs + pair) * lanes, lanes, next);
            }
        }
    }
}

/// It keeps the sums of the lines that are under way.
LineLayer::Maker SpreadConvolution::maker(const Lines& input) const {
    const LinesShape shape = shape_from(input.shape);
    const int apart = in_time_.dilation;
    const Tensor memory({2 * apart + 2, shape.columns, shape.channels});
    copy_into(memory, Tensor({shape.channels}, std::span(bias_).first(shape.channels)).broadcast(memory.shape));
    const Lines under_way{shape, memory.data(), 2 * apart};
    float* unwanted = memory.sliced(0, 2 * apart, 1).data();
    const float* zeros = filled(memory.sliced(0, 2 * apart + 1, 1), 0).data();
    const Rows silence(grain_, shape.columns, input.shape.channels);
    return [this, input, memory, under_way, unwanted, zeros, silence,
            rounded = Rows(grain_, shape.columns, input.shape.channels)](int frame, const float* addend,
                                                                         float* out) mutable {
        const int newest = frame + ahead;
        if (newest < 0) return;
        const bool is_heard = newest < input.shape.frames;
        if (is_heard) rounded.set(0, input.values(newest));
        const auto term = [&](int tap) { return taps_[tap].times(is_heard ? rounded : silence, 0); };
        kernels().spread({grain_,
                          term(0).rows,
                          term(0).row_units,
                          input.shape.columns,
                          rounded.pairs(),
                          under_way.shape.channels,
                          weights_.data(),
                          {term(0).column_units, term(1).column_units, term(2).column_units},
                          bias_.data(),
                          under_way[newest + ahead],
                          under_way[newest],
                          addend ? addend : zeros,
                          is_rectified_,
                          out ? out : unwanted});
    };
}

}  // namespace earscore::runtime
