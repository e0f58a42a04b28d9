#pragma once

// The layers that read (sequences, channels, frames, columns). Each makes one frame's line at a time, from the lines
// round it. A line lies in memory column by column.

#include <functional>
#include <memory>

#include "runtime/graph.h"

namespace earscore::runtime {

struct LinesShape {
    int frames = 0;
    int columns = 0;
    int channels = 0;

    bool operator==(const LinesShape&) const = default;
};

/// One sequence's latest lines, or all of them.
struct Lines {
    LinesShape shape;
    float* first = nullptr;
    int kept = 1;

    std::ptrdiff_t length() const { return std::ptrdiff_t{shape.columns} * shape.channels; }
    /// Nothing, if there are no lines.
    float* operator[](int frame) const { return first ? first + frame % kept * length() : nullptr; }
    std::span<const float> values(int frame) const { return {(*this)[frame], static_cast<std::size_t>(length())}; }
};

class LineLayer {
public:
    /// Writes a frame's line. Frames come in order. It is also called for
    /// at least `ahead` frames before the first, with nowhere to write.
    using Maker = std::function<void(int frame, const float* addend, float* out)>;

    virtual ~LineLayer() = default;

    virtual LinesShape shape_from(const LinesShape& input) const = 0;
    /// For one sequence.
    virtual Maker maker(const Lines& input) const = 0;

    /// Line n is made at the time of input line `n * stride`, or `n / 2` if the layer doubles the frame rate.
    int stride = 1;
    bool doubles_rate = false;
    /// In frames of the quicker side: how far past that time it reads, and how far back from there.
    int ahead = 0;
    int needs_earlier = 0;
};

/// For a node of a simplified graph, or nothing if it is of another kind.
std::shared_ptr<const LineLayer> line_layer(const Node& node, const Graph& graph, bool may_be_coarse);

}  // namespace earscore::runtime
