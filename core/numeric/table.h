#pragma once

#include <span>
#include <vector>

namespace earscore {

/// Numbers in rows of one width: a row for each frame, chord or note.
class Table {
public:
    Table() = default;
    Table(int rows, int width, float fill = 0) : width_(width), values_(static_cast<std::size_t>(rows) * width, fill) {}

    int rows() const { return static_cast<int>(values_.size() / width_); }
    int width() const { return static_cast<int>(width_); }
    std::span<float> operator[](int row) { return slice(row, 1); }
    std::span<const float> operator[](int row) const { return slice(row, 1); }
    std::span<float> slice(int first, int rows) { return std::span(values_).subspan(first * width_, rows * width_); }
    std::span<const float> slice(int first, int rows) const {
        return std::span(values_).subspan(first * width_, rows * width_);
    }
    std::span<const float> values() const { return values_; }

    void reserve(int rows) { values_.reserve(rows * width_); }
    /// Adds whole rows.
    void append(std::span<const float> rows) { values_.insert(values_.end(), rows.begin(), rows.end()); }
    void drop_first(int rows) {
        values_.erase(values_.begin(), values_.begin() + static_cast<std::ptrdiff_t>(rows * width_));
    }

private:
    std::size_t width_ = 1;
    std::vector<float> values_;
};

}  // namespace earscore
