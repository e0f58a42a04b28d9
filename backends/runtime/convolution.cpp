#include <algorithm>
#include <optional>

#include "numeric/indices.h"
#include "runtime/line_layers.h"
#include "runtime/matrix.h"
#include "runtime/window.h"

namespace earscore::runtime {
namespace {

// Narrower layers gain little from the coarse grain, and wider ones would be left too few bits.
constexpr int least_coarse_width = 32;
constexpr int most_coarse_width = 96;

class Convolution final : public LineLayer {
public:
    Convolution(const Node& node, const Tensor& weights, const Tensor& bias, bool may_be_coarse)
        : in_time_(node, 0, weights.shape[2]),
          across_(node, 1, weights.shape[3]),
          offsets_(node.integers("columns")),
          fixed_width_(node.integer("width", 0)),
          is_rectified_(node.numbers.contains("rectified")),
          bias_(padded_bias(bias, weights.shape[0])) {
        need(across_.stride == 1 && node.integer("group", 1) == 1);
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
        if (node.numbers.contains("rectified_input") && in_time_.size == 3 && stride == 1 &&
            offsets_ == std::vector{0} && fixed_width_ == 0 && across_.after == 0 &&
            in_time_.before == in_time_.dilation && inputs <= most_coarse_width &&
            outputs % Matrix::vector_columns(grain_) == 0)
            interleave_taps();
    }

    LinesShape shape_from(const LinesShape& input) const override {
        need(input.channels == taps_.front().inputs());
        return {in_time_.outputs_from(input.frames),
                fixed_width_ > 0 ? fixed_width_ : across_.outputs_from(input.columns), taps_.front().outputs()};
    }

    /// It keeps the lines that it has rounded, with silent columns on both sides.
    Maker maker(const Lines& input) const override {
        if (spread_weights_) return spreader(input);
        const LinesShape shape = shape_from(input.shape);
        const int left = std::max(0, -std::ranges::min(offsets_));
        const int width = left + std::max(input.shape.columns, shape.columns + std::ranges::max(offsets_));
        std::vector<Rows> rounded;
        for (int line = 0; line < in_time_.span(); ++line) rounded.emplace_back(grain_, width, input.shape.channels);
        return [this, input, shape, left, rounded = std::move(rounded), terms = std::vector<Term>(), next = 0](
                   int frame, const float* addend, float* out) mutable {
            for (; next <= std::min(frame * stride + ahead, input.shape.frames - 1); ++next)
                rounded[next % count(rounded)].set(left, {input[next], static_cast<std::size_t>(input.length())});
            if (!out) return;
            terms.clear();
            for (int tap = 0; tap < count(taps_); ++tap) {
                const int from = frame * stride + in_time_.offset(tap / across_.size);
                if (from >= 0 && from < input.shape.frames)
                    terms.push_back(
                        taps_[tap].times(rounded[from % count(rounded)], left + offsets_[tap % across_.size]));
            }
            need(!terms.empty());
            kernels().multiply({grain_, terms, shape.columns, rounded.front().pairs(), shape.channels, bias_.data(),
                                addend, is_rectified_, out});
        };
    }

private:
    void interleave_taps() {
        const Rows any(grain_, 1, taps_.front().inputs());
        const int vectors = taps_.front().outputs() / Matrix::vector_columns(grain_);
        const int chunk = spread_chunk(vectors);
        const std::ptrdiff_t lanes = kernels().lanes;
        Pair* next = spread_weights_.emplace(lanes * count(taps_) * vectors * any.pairs()).data();
        for (int first = 0; first < vectors; first += chunk) {
            for (int pair = 0; pair < any.pairs(); ++pair) {
                for (const Matrix& tap : taps_) {
                    for (int vector = first; vector < first + chunk; ++vector)
                        next =
                            std::copy_n(tap.times(any, 0).weights + (vector * any.pairs() + pair) * lanes, lanes, next);
                }
            }
        }
    }

    /// It keeps the sums of the lines that are under way.
    Maker spreader(const Lines& input) const {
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
            if (is_heard) rounded.set(0, {input[newest], static_cast<std::size_t>(input.length())});
            const auto term = [&](int tap) { return taps_[tap].times(is_heard ? rounded : silence, 0); };
            kernels().spread({grain_,
                              term(0).rows,
                              term(0).row_units,
                              input.shape.columns,
                              rounded.pairs(),
                              under_way.shape.channels,
                              spread_weights_->data(),
                              {term(0).column_units, term(1).column_units, term(2).column_units},
                              bias_.data(),
                              under_way[newest + ahead],
                              under_way[newest],
                              addend ? addend : zeros,
                              is_rectified_,
                              out ? out : unwanted});
        };
    }

    Window in_time_, across_;
    std::vector<int> offsets_;  // of the taps across
    int fixed_width_;
    bool is_rectified_;
    std::vector<float> bias_;
    Grain grain_ = Grain::fine;
    std::vector<Matrix> taps_;
    std::optional<PairStore> spread_weights_;  // if it suits `Spread`
};

}  // namespace

std::shared_ptr<const LineLayer> convolution_layer(const Node& node, const Graph& graph, bool may_be_coarse) {
    const Tensor bias = graph.constant(node.input(2));
    need(node.input(2).empty() || bias);
    return std::make_shared<Convolution>(node, graph.constant(node.input(1)), bias, may_be_coarse);
}

}  // namespace earscore::runtime
