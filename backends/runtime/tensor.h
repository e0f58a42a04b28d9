#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

namespace earscore::runtime {

/// What is wrong with a network's file.
struct Unfit : std::runtime_error {
    using std::runtime_error::runtime_error;
};

inline void need(bool holds, const char* cause = "its layers do not fit together") {
    if (!holds) throw Unfit(cause);
}

using Shape = std::vector<int>;

/// Every allocation has so many floats to spare, so that a kernel may read whole vectors past its last value.
inline constexpr int spare_floats = 32;

/// A view of numbers that copies share. Integers, which only give shapes and places, are held as floats too.
struct Tensor {
    Shape shape;
    std::vector<std::ptrdiff_t> strides;
    std::shared_ptr<float> first;
    bool is_integer = false;

    Tensor() = default;
    /// In row-major order, and not filled.
    explicit Tensor(Shape sizes);
    Tensor(Shape sizes, std::span<const float> values);
    /// Not filled, with its axes in the same order in memory as those of `model`.
    static Tensor laid_out_like(const Tensor& model, const Shape& sizes);

    explicit operator bool() const { return first != nullptr; }
    float* data() const { return first.get(); }
    int rank() const { return static_cast<int>(shape.size()); }
    std::ptrdiff_t size() const;
    /// Counted from the front, where it may have been from the back.
    int axis(int number) const;
    bool is_row_major() const;
    /// Of a tensor in row-major order.
    std::span<float> values() const { return {data(), static_cast<std::size_t>(size())}; }
    std::vector<int> integers() const;

    Tensor transposed(const std::vector<int>& axes) const;
    Tensor sliced(int along, int start, int length, int step = 1) const;
    Tensor broadcast(const Shape& sizes) const;
    /// These two copy only if they must.
    Tensor row_major() const;
    Tensor reshaped(Shape sizes) const;
};

/// Elements that lie at even steps in each of three tensors.
struct Run {
    std::array<float*, 3> starts;
    std::array<std::ptrdiff_t, 3> steps;
    std::ptrdiff_t length;
};

/// Visits three tensors of one shape, in the order in which the first lies in memory.
void for_each_run(const Tensor& leader, const Tensor& second, const Tensor& third,
                  const std::function<void(const Run&)>& visit);

/// `out = operation(left, right)`, element by element.
void combine(const Tensor& out, const Tensor& left, const Tensor& right, auto operation) {
    for_each_run(out, left, right, [&](const Run& run) {
        const auto [to, a, b] = run.starts;
        const std::ptrdiff_t length = run.length;
        if (run.steps[0] == 1 && run.steps[1] == 1 && run.steps[2] == 1) {
            for (std::ptrdiff_t i = 0; i < length; ++i) to[i] = operation(a[i], b[i]);
        } else {
            const auto [to_step, a_step, b_step] = run.steps;
            for (std::ptrdiff_t i = 0; i < length; ++i) to[i * to_step] = operation(a[i * a_step], b[i * b_step]);
        }
    });
}

void copy_into(const Tensor& out, const Tensor& source);
Tensor filled(Tensor tensor, float value);

}  // namespace earscore::runtime
