#include "runtime/line_layers.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "runtime/convolution.h"

namespace earscore::runtime {
namespace {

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
            if (in_time_.span() * across_.size * across_.stride == 1) {  // it only picks frames
                std::ranges::copy(input.values(std::clamp(frame * stride + ahead, 0, input.shape.frames - 1)), out);
                return;
            }
            const float share = 1 / static_cast<float>(in_time_.size * across_.size);
            std::fill_n(out, shape.columns * channels, is_mean_ ? 0 : std::numeric_limits<float>::lowest());
            for (int tap = 0; tap < in_time_.size * across_.size; ++tap) {
                const int from = frame * stride + in_time_.offset(tap / across_.size);
                if (from < 0 || from >= input.shape.frames) continue;
                const float* first = input[from] + across_.offset(tap % across_.size) * channels;
                const int runs = across_.stride == 1 ? 1 : shape.columns;
                const std::ptrdiff_t run = shape.columns / runs * channels;
                for (int column = 0; column < runs; ++column) {
                    const float* values = first + column * channels * across_.stride;
                    float* pooled = out + column * channels;
                    for (int i = 0; i < run; ++i)
                        pooled[i] = is_mean_ ? pooled[i] + share * values[i] : std::max(pooled[i], values[i]);
                }
            }
        };
    }

private:
    Window in_time_, across_;
    bool is_mean_;
};

class Difference final : public LineLayer {
public:
    LinesShape shape_from(const LinesShape& input) const override { return input; }

    Maker maker(const Lines& input) const override {
        return [input](int frame, const float* addend, float* out) {
            if (out) std::transform(input[frame], input[frame] + input.length(), addend, out, std::minus{});
        };
    }
};

class Interpolation final : public LineLayer {
public:
    Interpolation() {
        doubles_rate = true;
        ahead = 1;
        needs_earlier = 2;
    }

    LinesShape shape_from(const LinesShape& input) const override {
        return {2 * input.frames, input.columns, input.channels};
    }

    Maker maker(const Lines& input) const override {
        return [input](int frame, const float* addend, float* out) {
            if (!out) return;
            const float* earlier = input[frame / 2];
            const float* later = input[std::min((frame + 1) / 2, input.shape.frames - 1)];
            for (std::ptrdiff_t i = 0, length = input.length(); i < length; ++i)
                out[i] = addend[i] + 0.5F * (earlier[i] + later[i]);
        };
    }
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
    if (node.kind == "Conv") {
        if (SpreadConvolution::suits(node, graph))
            return std::make_shared<SpreadConvolution>(node, graph, may_be_coarse);
        return std::make_shared<DenseConvolution>(node, graph, may_be_coarse);
    }
    if (node.kind == "Intervals") {
        const Tensor weights = graph.constant(node.input(1));
        need(weights.rank() == 2 && weights.shape[1] % interval_channel_step == 0);
        return std::make_shared<Intervals>(weights);
    }
    const bool has_addend = !node.input(addend_place).empty();
    if (node.kind == "Difference" && has_addend) return std::make_shared<Difference>();
    if (node.kind == "Interpolation" && has_addend) return std::make_shared<Interpolation>();
    if (node.kind == "AveragePool" || node.kind == "MaxPool") return std::make_shared<Pooling>(node);
    return nullptr;
}

}  // namespace earscore::runtime
