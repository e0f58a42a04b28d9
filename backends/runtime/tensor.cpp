#include "runtime/tensor.h"

#include <algorithm>
#include <new>
#include <numeric>

#include "numeric/indices.h"
#include "posix/memory.h"

namespace earscore::runtime {
namespace {

constexpr double most_elements = 4e8;
constexpr std::align_val_t cache_line{64};

std::vector<int> outermost_first(const Tensor& tensor) {
    std::vector<int> axes(tensor.shape.size());
    std::iota(axes.begin(), axes.end(), 0);
    std::ranges::stable_sort(axes, std::greater{}, [&](int axis) { return std::abs(tensor.strides[axis]); });
    return axes;
}

struct Loop {
    std::ptrdiff_t length;
    std::array<std::ptrdiff_t, 3> steps;
};

void walk(std::span<const Loop> loops, std::array<float*, 3> starts, const std::function<void(const Run&)>& visit) {
    const Loop& loop = loops.front();
    if (loops.size() == 1) return visit({starts, loop.steps, loop.length});
    for (std::ptrdiff_t i = 0; i < loop.length; ++i) {
        walk(loops.subspan(1),
             {starts[0] + i * loop.steps[0], starts[1] + i * loop.steps[1], starts[2] + i * loop.steps[2]}, visit);
    }
}

std::vector<std::ptrdiff_t> row_major_strides(const Shape& shape) {
    double elements = 1;
    for (const int length : shape) need(length >= 0 && (elements *= std::max(1, length)) < most_elements);
    std::vector<std::ptrdiff_t> strides(shape.size());
    std::exclusive_scan(shape.rbegin(), shape.rend(), strides.rbegin(), std::ptrdiff_t{1}, std::multiplies{});
    return strides;
}

}  // namespace

Tensor::Tensor(Shape sizes) : shape(std::move(sizes)), strides(row_major_strides(shape)) {
    first.reset(static_cast<float*>(operator new((size() + spare_floats) * sizeof(float), cache_line)),
                [](float* memory) { operator delete(memory, cache_line); });
    prefer_huge_pages(data(), size() * sizeof(float));
}

Tensor::Tensor(Shape sizes, std::span<const float> values) : Tensor(std::move(sizes)) {
    need(std::ssize(values) == size());
    std::ranges::copy(values, data());
}

Tensor Tensor::laid_out_like(const Tensor& model, const Shape& sizes) {
    const std::vector<int> order = outermost_first(model);
    Shape in_memory;
    std::vector<int> back(order.size());
    for (const int axis : order) {
        back[axis] = count(in_memory);
        in_memory.push_back(sizes[axis]);
    }
    Tensor tensor = Tensor(in_memory).transposed(back);
    tensor.is_integer = model.is_integer;
    return tensor;
}

std::ptrdiff_t Tensor::size() const {
    return std::accumulate(shape.begin(), shape.end(), std::ptrdiff_t{1}, std::multiplies{});
}

int Tensor::axis(int number) const {
    need(-rank() <= number && number < rank());
    return modulo(number, rank());
}

bool Tensor::is_row_major() const {
    std::ptrdiff_t expected = 1;
    for (int axis = rank() - 1; axis >= 0; expected *= shape[axis--]) {
        if (shape[axis] > 1 && strides[axis] != expected) return false;
    }
    return true;
}

std::vector<int> Tensor::integers() const {
    const Tensor ordered = row_major();
    std::vector<int> numbers;
    for (const float value : ordered.values())
        numbers.push_back(static_cast<int>(std::max(-1e9F, std::min(1e9F, value))));
    return numbers;
}

Tensor Tensor::transposed(const std::vector<int>& axes) const {
    need(std::ranges::is_permutation(axes, outermost_first(*this)));
    Tensor view = *this;
    for (int i = 0; i < rank(); ++i) {
        view.shape[i] = shape[axes[i]];
        view.strides[i] = strides[axes[i]];
    }
    return view;
}

Tensor Tensor::sliced(int along, int start, int length, int step) const {
    const auto is_inside = [&](std::int64_t index) { return 0 <= index && index < shape[along]; };
    need(length == 0 || (length > 0 && is_inside(start) && is_inside(start + std::int64_t{length - 1} * step)));
    Tensor view = *this;
    if (length > 0) view.first = std::shared_ptr<float>(first, data() + start * strides[along]);
    view.shape[along] = length;
    view.strides[along] *= step;
    return view;
}

Tensor Tensor::broadcast(const Shape& sizes) const {
    const int added = count(sizes) - rank();
    need(added >= 0);
    Tensor view = *this;
    view.shape = sizes;
    view.strides.assign(sizes.size(), 0);
    for (int axis = 0; axis < rank(); ++axis) {
        need(shape[axis] == 1 || shape[axis] == sizes[added + axis]);
        if (shape[axis] == sizes[added + axis]) view.strides[added + axis] = strides[axis];
    }
    return view;
}

Tensor Tensor::row_major() const {
    if (is_row_major()) return *this;
    Tensor ordered(shape);
    ordered.is_integer = is_integer;
    copy_into(ordered, *this);
    return ordered;
}

Tensor Tensor::reshaped(Shape sizes) const {
    Tensor view = row_major();
    view.strides = row_major_strides(sizes);
    view.shape = std::move(sizes);
    need(view.size() == size());
    return view;
}

void for_each_run(const Tensor& leader, const Tensor& second, const Tensor& third,
                  const std::function<void(const Run&)>& visit) {
    need(leader.shape == second.shape && leader.shape == third.shape);
    if (leader.size() == 0) return;
    std::vector<Loop> loops{{1, {}}};
    for (const int axis : outermost_first(leader)) {
        Loop loop{leader.shape[axis], {leader.strides[axis], second.strides[axis], third.strides[axis]}};
        if (loop.length == 1) continue;
        const auto continues = [&](std::ptrdiff_t outer, std::ptrdiff_t inner) { return outer == inner * loop.length; };
        if (loops.back().length == 1 || std::ranges::equal(loops.back().steps, loop.steps, continues)) {
            loop.length *= loops.back().length;
            loops.pop_back();
        }
        loops.push_back(loop);
    }
    walk(loops, {leader.data(), second.data(), third.data()}, visit);
}

void copy_into(const Tensor& out, const Tensor& source) {
    combine(out, source, source, [](float value, float) { return value; });
}

Tensor filled(Tensor tensor, float value) {
    combine(tensor, tensor, tensor, [value](float, float) { return value; });
    return tensor;
}

}  // namespace earscore::runtime
