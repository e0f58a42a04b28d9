#pragma once

#include <span>
#include <vector>

namespace earscore::runtime {

/// The cells, each a column of a frame, that a mask lights. A packed line holds the rows of those alone, in order.
class Cells {
public:
    /// Frames come in order. Any value but 0 lights its column.
    void add_frame(std::span<const float> mask);

    std::span<const int> columns(int frame) const {
        return std::span(columns_).subspan(starts_[frame], starts_[frame + 1] - starts_[frame]);
    }
    /// In the frame's packed line, or -1 if the cell is not lit.
    int row_of(int frame, int column) const { return rows_[frame * width_ + column]; }

    void pack(int frame, std::ptrdiff_t channels, const float* whole, float* packed) const;
    /// In place. The other columns get zeros.
    void unpack(int frame, std::ptrdiff_t channels, float* line) const;

private:
    std::ptrdiff_t width_ = 0;
    std::vector<int> columns_, rows_;
    std::vector<std::size_t> starts_{0};
};

}  // namespace earscore::runtime
