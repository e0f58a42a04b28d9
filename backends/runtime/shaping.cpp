#include <algorithm>
#include <cmath>

#include "numeric/indices.h"
#include "runtime/operators.h"

namespace earscore::runtime {
namespace {

Tensor of_integers(const std::vector<int>& numbers) {
    Tensor tensor({count(numbers)}, std::vector<float>(numbers.begin(), numbers.end()));
    tensor.is_integer = true;
    return tensor;
}

const Tensor& value_of(const Node& node) {
    need(node.numbers.contains("value"));
    return node.numbers.at("value");
}

Tensors constant_of_shape(const Node& node, const Inputs& in) {
    Tensor out = filled(Tensor(in[0].integers()), node.real("value", 0));
    out.is_integer = value_of(node).is_integer;
    return {out};
}

Tensors cast(const Node& node, const Inputs& in) {
    constexpr int int64_type = 7;
    Tensor out = in[0];
    out.is_integer = node.integer("to", 0) == int64_type;
    if (out.is_integer && !in[0].is_integer) {
        out = Tensor::laid_out_like(out, out.shape);
        combine(out, in[0], in[0], [](float value, float) { return std::trunc(value); });
    }
    return {out};
}

Tensors range(const Node&, const Inputs& in) {
    constexpr int longest = 10'000'000;
    need(in[0].is_integer && in[0].size() == 1 && in[1].size() == 1 && in[2].size() == 1);
    const int start = in[0].integers().front();
    const int end = in[1].integers().front();
    const int step = in[2].integers().front();
    need(step > 0 && end - start < longest);
    std::vector<int> numbers;
    for (int number = start; number < end; number += step) numbers.push_back(number);
    return {of_integers(numbers)};
}

Tensors reshape(const Node&, const Inputs& in) {
    Shape shape = in[1].integers();
    double known = 1;
    for (int axis = 0; axis < count(shape); ++axis) {
        if (shape[axis] == 0) shape[axis] = in[0].shape[in[0].axis(axis)];
        if (shape[axis] > 0) known *= shape[axis];
    }
    std::ranges::replace(shape, -1, static_cast<int>(static_cast<double>(in[0].size()) / known));
    return {in[0].reshaped(shape)};
}

Tensors unsqueeze(const Node&, const Inputs& in) {
    Tensor out = in[0];
    std::vector<int> axes = in[1].integers();
    for (int& axis : axes) axis = modulo(axis, out.rank() + count(axes));
    std::ranges::sort(axes);
    for (const int axis : axes) {
        need(axis <= out.rank());
        out.strides.insert(out.strides.begin() + axis, axis < out.rank() ? out.strides[axis] * out.shape[axis] : 1);
        out.shape.insert(out.shape.begin() + axis, 1);
    }
    return {out};
}

Tensors slice(const Node&, const Inputs& in) {
    const std::vector<int> starts = in[1].integers();
    const std::vector<int> ends = in[2].integers();
    const std::vector<int> axes = in[3].integers();
    const std::vector<int> steps = in.has(4) ? in[4].integers() : std::vector(axes.size(), 1);
    need(starts.size() == axes.size() && ends.size() == axes.size() && steps.size() == axes.size());
    Tensor out = in[0];
    for (int i = 0; i < count(axes); ++i) {
        const int axis = out.axis(axes[i]);
        const int size = out.shape[axis];
        const int step = steps[i];
        need(step != 0);
        const int backwards = step < 0 ? 1 : 0;
        const auto place = [&](int at) { return std::clamp(at < 0 ? at + size : at, -backwards, size - backwards); };
        const double length = std::ceil(1.0 * (place(ends[i]) - place(starts[i])) / step);
        out = out.sliced(axis, place(starts[i]), std::max(0, static_cast<int>(length)), step);
    }
    return {out};
}

Tensors split(const Node& node, const Inputs& in) {
    const int axis = in[0].axis(node.integer("axis", 0));
    Tensors parts;
    for (int start = 0; const int length : in[1].integers()) {
        parts.push_back(in[0].sliced(axis, start, length));
        start += length;
    }
    return parts;
}

Tensors concat(const Node& node, const Inputs& in) {
    const int axis = in[0].axis(node.integer("axis", 0));
    Shape shape = in[0].shape;
    for (std::size_t part = 1; part < in.size(); ++part) {
        need(in[part].rank() == in[0].rank());
        shape[axis] += in[part].shape[axis];
    }
    const Tensor out = Tensor::laid_out_like(in[0], shape);
    int start = 0;
    for (std::size_t part = 0; part < in.size(); start += in[part++].shape[axis])
        copy_into(out.sliced(axis, start, in[part].shape[axis]), in[part]);
    return {out};
}

Tensors pad(const Node& node, const Inputs& in) {
    const std::vector<int> pads = in[1].integers();
    const int rank = in[0].rank();
    need(count(pads) == 2 * rank && node.word("mode", "constant") == "constant");
    Shape shape = in[0].shape;
    for (int axis = 0; axis < rank; ++axis) shape[axis] += pads[axis] + pads[rank + axis];
    need(!in.has(2) || in[2].size() == 1);
    const Tensor out = filled(Tensor::laid_out_like(in[0], shape), in.has(2) ? *in[2].data() : 0);
    Tensor middle = out;
    for (int axis = 0; axis < rank; ++axis) middle = middle.sliced(axis, pads[axis], in[0].shape[axis]);
    copy_into(middle, in[0]);
    return {out};
}

Tensors gather(const Node& node, const Inputs& in) {
    const Tensor source = in[0].row_major();
    const int axis = source.axis(node.integer("axis", 0));
    const int size = source.shape[axis];
    Shape shape = source.shape;
    shape.insert(shape.erase(shape.begin() + axis), in[1].shape.begin(), in[1].shape.end());
    Tensor out(shape);
    out.is_integer = source.is_integer;
    std::vector<int> places = in[1].integers();
    for (int& place : places) {
        need(-size <= place && place < size);
        place = modulo(place, size);
    }
    if (out.size() == 0) return {out};
    const std::ptrdiff_t inner = source.reshaped(source.shape).strides[axis];
    float* next = out.data();
    for (std::ptrdiff_t outer = 0; outer < source.size(); outer += size * inner) {
        for (const int place : places) next = std::copy_n(source.data() + outer + place * inner, inner, next);
    }
    return {out};
}

}  // namespace

Operator shaping_operator(const std::string& kind) {
    static const std::map<std::string, Operator> known{
        {"Cast", cast},
        {"Concat", concat},
        {"Constant", [](const Node& node, const Inputs&) { return Tensors{value_of(node)}; }},
        {"ConstantOfShape", constant_of_shape},
        {"Gather", gather},
        {"Identity", [](const Node&, const Inputs& in) { return Tensors{in[0]}; }},
        {"Pad", pad},
        {"Range", range},
        {"Reshape", reshape},
        {"Shape", [](const Node&, const Inputs& in) { return Tensors{of_integers(in[0].shape)}; }},
        {"Slice", slice},
        {"Split", split},
        {"Transpose",
         [](const Node& node, const Inputs& in) { return Tensors{in[0].transposed(node.integers("perm"))}; }},
        {"Unsqueeze", unsqueeze},
    };
    return known.contains(kind) ? known.at(kind) : nullptr;
}

}  // namespace earscore::runtime
