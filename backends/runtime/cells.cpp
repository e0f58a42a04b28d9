#include "runtime/cells.h"

#include <algorithm>

namespace earscore::runtime {

void Cells::add_frame(std::span<const float> mask) {
    width_ = std::ssize(mask);
    rows_.resize(rows_.size() + mask.size(), -1);
    const std::span<int> rows = std::span(rows_).last(mask.size());
    for (int column = 0, row = 0; column < width_; ++column) {
        if (mask[column] == 0) continue;
        rows[column] = row++;
        columns_.push_back(column);
    }
    starts_.push_back(columns_.size());
}

void Cells::pack(int frame, std::ptrdiff_t channels, const float* whole, float* packed) const {
    for (const int column : columns(frame)) packed = std::copy_n(whole + column * channels, channels, packed);
}

void Cells::unpack(int frame, std::ptrdiff_t channels, float* line) const {
    const std::span<const int> lit = columns(frame);
    float* done = line + width_ * channels;
    for (std::ptrdiff_t row = std::ssize(lit) - 1; row >= 0; --row) {
        float* end = line + (lit[row] + 1) * channels;
        std::fill(end, done, 0);
        done = end - channels;
        if (lit[row] > row) std::copy_n(line + row * channels, channels, done);
    }
    std::fill(line, done, 0);
}

}  // namespace earscore::runtime
