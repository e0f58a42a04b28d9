#include <algorithm>

#include "numeric/indices.h"
#include "runtime/convolution.h"

namespace earscore::runtime {

CellConvolution::CellConvolution(const Node& node, const Graph& graph, bool may_be_coarse)
    : Convolution(node, graph, may_be_coarse) {
    need(stride == 1);
    takes_packed_lines = offsets_ == std::vector{0};
}

/// For each tap it gathers the rows that the lit cells read, unless they lie in order already.
LineLayer::Maker CellConvolution::maker(const Lines& input) const {
    const LinesShape shape = shape_from(input.shape);
    need(!input.is_packed || shape.columns == input.shape.columns);
    std::vector<Rows> gathered;
    for (int tap = 0; tap < count(taps_); ++tap) gathered.emplace_back(grain_, shape.columns, input.shape.channels);
    return [this, input, shape, rounded = RoundedLines(*this, input), gathered = std::move(gathered),
            terms = std::vector<Term>()](int frame, const float* addend, float* out) mutable {
        rounded.reach(frame + ahead);
        if (!out) return;
        const std::span<const int> columns = input.cells->columns(frame);
        if (columns.empty()) return;
        terms.clear();
        for (int tap = 0; tap < count(taps_); ++tap) {
            const int from = frame_of(tap, frame);
            if (from < 0 || from >= input.shape.frames) continue;
            const bool is_in_order = input.is_packed && from == frame;
            const Rows& line = rounded[from];
            const int shift = rounded.margin() + offset_of(tap);
            for (int row = 0; row < count(columns) && !is_in_order; ++row)
                gathered[tap].take(row, line,
                                   input.is_packed ? input.cells->row_of(from, columns[row]) : columns[row] + shift);
            terms.push_back(taps_[tap].times(is_in_order ? line : gathered[tap], 0));
        }
        need(!terms.empty());
        kernels().multiply({grain_, terms, count(columns), taps_.front().pairs(), shape.channels, bias_.data(), addend,
                            is_rectified_, out});
    };
}

}  // namespace earscore::runtime
