#pragma once

#include "runtime/line_layers.h"
#include "runtime/matrix.h"
#include "runtime/window.h"

namespace earscore::runtime {

/// The weights and the shape of a "Conv" node. Two layers compute it, each where it is quickest.
class Convolution : public LineLayer {
public:
    Convolution(const Node& node, const Graph& graph, bool may_be_coarse);

    LinesShape shape_from(const LinesShape& input) const override;

protected:
    /// The line that a tap of a frame's line reads, which may be beyond either end.
    int frame_of(int tap, int frame) const { return frame * stride + in_time_.offset(tap / across_.size); }
    int offset_of(int tap) const { return offsets_[tap % across_.size]; }

    /// The latest lines, rounded to the grain, with as many silent columns on both sides as the taps reach.
    class RoundedLines {
    public:
        RoundedLines(const Convolution& layer, const Lines& input);

        void reach(int frame);
        const Rows& operator[](int frame) const { return lines_[frame % lines_.size()]; }
        int margin() const { return margin_; }

    private:
        Lines input_;
        int margin_;
        int next_ = 0;
        std::vector<Rows> lines_;
    };

    Window in_time_, across_;
    std::vector<int> offsets_;  // of the taps across
    int fixed_width_;
    bool is_rectified_;
    std::vector<float> bias_;
    Grain grain_ = Grain::fine;
    std::vector<Matrix> taps_;
};

class DenseConvolution final : public Convolution {
public:
    using Convolution::Convolution;

    Maker maker(const Lines& input) const override;
};

/// For three taps through time, on rectified inputs: see `Spread`.
class SpreadConvolution final : public Convolution {
public:
    SpreadConvolution(const Node& node, const Graph& graph, bool may_be_coarse);

    static bool suits(const Node& node, const Graph& graph);
    Maker maker(const Lines& input) const override;

private:
    PairStore weights_;
};

}  // namespace earscore::runtime
