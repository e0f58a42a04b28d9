#include "runtime/line_layers.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "numeric/indices.h"
#include "runtime/matrix.h"

namespace earscore::runtime {
namespace {

// Narrower layers gain little from the coarse grain, and wider ones would be left too few bits.
constexpr int least_coarse_width = 32;
constexpr int most_coarse_width = 96;
constexpr int longest_reach = 4096;

/// How a kernel lies along the frames or the columns.
struct Window {
    Window(const Node& node, int axis, int size)
        : size(size),
          dilation(node.integers("dilations", {1, 1})[axis]),
          stride(node.integers("strides", {1, 1})[axis]),
          before(node.integers("pads", {0, 0, 0, 0})[axis]),
          after(node.integers("pads", {0, 0, 0, 0})[2 + axis]) {
        need(std::min({size, dilation, stride}) > 0 && std::min(before, after) >= 0 &&
             std::max({size, dilation, stride, before, after}) < longest_reach && span() < longest_reach);
    }

    int span() const { return (size - 1) * dilation + 1; }
    int offset(int tap) const { return tap * dilation - before; }
    int outputs_from(int inputs) const {
        need(inputs + before + after >= span());
        return (inputs + before + after - span()) / stride + 1;
    }

    int size, dilation, stride, before, after;
};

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
    }

    LinesShape shape_from(const LinesShape& input) const override {
        need(input.channels == taps_.front().inputs());
        return {in_time_.outputs_from(input.frames),
                fixed_width_ > 0 ? fixed_width_ : across_.outputs_from(input.columns), taps_.front().outputs()};
    }

    /// It keeps the lines that it has rounded, with silent columns on both sides.
    Maker maker(const Lines& input) const override {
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
    Window in_time_, across_;
    std::vector<int> offsets_;  // of the taps across
    int fixed_width_;
    bool is_rectified_;
    std::vector<float> bias_;
    Grain grain_ = Grain::fine;
    std::vector<Matrix> taps_;
};

class Pooling final : public LineLayer {
public:
    explicit Pooling(const Node& node)
        : in_time_(node, 0, node.integers("kernel_shape", {1, 1})[0]),
          across_(node, 1, node.integers("kernel_shape", {1, 1})[1]),
          is_mean_(node.kind == "AveragePool") {
        need(node.integer("ceil_mode", 0) == 0 && across_.before + across_.after == 0);
        need(!is_mean_ || in_time_.before + in_time_.after == 0 || node.integer("count_include_pad", 0) == 1);
        stride = in_time_.stride;
        ahead = in_time_.offset(in_time_.size - 1);
        needs_earlier = in_time_.span() - 1;
    }

    LinesShape shape_from(const LinesShape& input) const override {
        return {in_time_.outputs_from(input.frames), across_.outputs_from(input.columns), input.channels};
    }

    Maker maker(const Lines& input) const override {
        return [this, input, shape = shape_from(input.shape)](int frame, const float*, float* out) {
            if (!out) return;
            const std::ptrdiff_t channels = shape.channels;
            const float share = 1 / static_cast<float>(in_time_.size * across_.size);
            std::fill_n(out, shape.columns * channels, is_mean_ ? 0 : std::numeric_limits<float>::lowest());
            for (int tap = 0; tap < in_time_.size * across_.size; ++tap) {
                const int from = frame * stride + in_time_.offset(tap / across_.size);
                if (from < 0 || from >= input.shape.frames) continue;
                const float* first = input[from] + across_.offset(tap % across_.size) * channels;
                for (int column = 0; column < shape.columns; ++column) {
                    const float* values = first + column * channels * across_.stride;
                    float* pooled = out + column * channels;
                    for (int i = 0; i < channels; ++i)
                        pooled[i] = is_mean_ ? pooled[i] + share * values[i] : std::max(pooled[i], values[i]);
                }
            }
        };
    }

private:
    Window in_time_, across_;
    bool is_mean_;
};

class Intervals final : public LineLayer {
public:
    /// From (distances, channels).
    explicit Intervals(const Tensor& weights)
        : columns_((weights.shape[0] + 1) / 2),
          channels_(weights.shape[1]),
          weights_(std::ptrdiff_t{2 * columns_ + interval_block} * channels_) {
        const int group = interval_group(kernels().lanes, channels_);
        for (int channel = 0; channel < channels_; ++channel) {
            const Tensor own = weights.sliced(1, channel, 1).row_major();
            float square = 1e-24F;
            for (const float weight : own.values()) square += weight * weight;
            need(std::isfinite(square), "its weights are not numbers");
            units_.push_back(std::sqrt(square) / fine_length);
            Pair* lane = weights_.data() + channel / group * group * (2 * columns_ + interval_block) + channel % group;
            int shorter = 0;
            for (std::ptrdiff_t distance = 0; distance < own.size(); ++distance) {
                const int weight = static_cast<int>(std::lround(own.data()[distance] / units_.back()));
                lane[distance * group] = fine_pair(weight, std::exchange(shorter, weight));
            }
        }
    }

    LinesShape shape_from(const LinesShape& input) const override {
        need(input.columns == columns_ && input.channels == channels_);
        return input;
    }

    Maker maker(const Lines& input) const override {
        return [this, input, scratch = PairStore(input.length())](int frame, const float*, float* out) {
            if (!out) return;
            kernels().sum_intervals(
                {input[frame], columns_, channels_, weights_.data(), units_.data(), scratch.data(), out});
        };
    }

private:
    int columns_, channels_;
    PairStore weights_;
    std::vector<float> units_;
};

}  // namespace

std::shared_ptr<const LineLayer> line_layer(const Node& node, const Graph& graph, bool may_be_coarse) {
    if (node.kind == "AveragePool" || node.kind == "MaxPool") return std::make_shared<Pooling>(node);
    const Tensor weights = graph.constant(node.input(1));
    if (node.kind == "Intervals") {
        need(weights.rank() == 2);
        return std::make_shared<Intervals>(weights);
    }
    if (node.kind != "Conv") return nullptr;
    need(node.input(2).empty() || graph.constant(node.input(2)));
    return std::make_shared<Convolution>(node, weights, graph.constant(node.input(2)), may_be_coarse);
}

}  // namespace earscore::runtime
