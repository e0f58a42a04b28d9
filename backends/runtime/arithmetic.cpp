#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "runtime/kernels.h"
#include "runtime/operators.h"

namespace earscore::runtime {
namespace {

constexpr auto larger = [](float left, float right) { return std::max(left, right); };

Shape joint_shape(Shape left, Shape right) {
    if (left.size() < right.size()) std::swap(left, right);
    std::transform(right.rbegin(), right.rend(), left.rbegin(), left.rbegin(),
                   [](int one, int other) { return one == 1 ? other : one; });
    return left;
}

/// Whether it can take the result, since nothing else can read it.
bool is_spent(const Tensor& tensor) { return tensor.first.use_count() == 1 && tensor.is_row_major(); }

Tensors elementwise(const Tensor& left, const Tensor& right, auto operation) {
    const Shape shape = joint_shape(left.shape, right.shape);
    Tensor out = left.shape == shape && is_spent(left) ? left
                 : left.shape == shape                 ? Tensor::laid_out_like(left, shape)
                 : right.shape == shape                ? Tensor::laid_out_like(right, shape)
                                                       : Tensor(shape);
    out.is_integer = left.is_integer;
    combine(out, left.broadcast(shape), right.broadcast(shape), operation);
    return {out};
}

template <class Operation>
Tensors binary(const Node&, const Inputs& in) {
    return elementwise(in[0], in[1], Operation{});
}

Tensors divide(const Node&, const Inputs& in) {
    if (!in[0].is_integer) return elementwise(in[0], in[1], std::divides{});
    return elementwise(in[0], in[1], [](float left, float right) { return std::trunc(left / right); });
}

Tensors remainder(const Node&, const Inputs& in) {
    return elementwise(in[0], in[1], [](float left, float right) { return left - right * std::floor(left / right); });
}

Tensors rectify(const Node&, const Inputs& in) {
    return elementwise(in[0], in[0], [](float value, float) { return larger(value, 0); });
}

Tensor to_overwrite(const Tensor& tensor) {
    if (is_spent(tensor)) return tensor;
    Tensor copy(tensor.shape);
    copy_into(copy, tensor);
    return copy;
}

Tensors sigmoid(const Node&, const Inputs& in) {
    const Tensor out = to_overwrite(in[0]);
    kernels().sigmoid(out.values());
    return {out};
}

void need_last_axis(const Node& node, const Tensor& tensor) {
    need(tensor.axis(node.integer("axis", -1)) == tensor.rank() - 1 && tensor.shape.back() > 0);
}

Tensors softmax(const Node& node, const Inputs& in) {
    need_last_axis(node, in[0]);
    const Tensor out = to_overwrite(in[0]);
    const std::vector<int> widths = in.has(1) ? in[1].integers() : std::vector{out.shape.back()};
    need(std::reduce(widths.begin(), widths.end(), 0.0) == out.shape.back() && std::ranges::min(widths) > 0);
    kernels().softmax(out.values(), widths);
    return {out};
}

Tensors normalise_layer(const Node& node, const Inputs& in) {
    need_last_axis(node, in[0]);
    const Tensor out = to_overwrite(in[0]);
    const Tensor gain = in[1].reshaped({out.shape.back()});
    const Tensor bias = in[2].reshaped(gain.shape);
    kernels().normalise(out.values(), gain.values(), bias.data(), node.real("epsilon", 1e-5F));
    return {out};
}

/// Along one axis, which goes.
Tensor reduce(const Node& node, const Inputs& in, float start, auto operation) {
    const std::vector<int> axes = in.has(1) ? in[1].integers() : node.integers("axes");
    need(axes.size() == 1 && node.integer("keepdims", 1) == 0);
    const int axis = in[0].axis(axes.front());
    Shape shape = in[0].shape;
    shape[axis] = 1;
    const Tensor out = filled(Tensor(shape), start);
    const Tensor spread = out.broadcast(in[0].shape);
    for_each_run(in[0], spread, spread, [&](const Run& run) {
        const auto [from, to, unused] = run.starts;
        for (std::ptrdiff_t i = 0; i < run.length; ++i)
            to[i * run.steps[1]] = operation(to[i * run.steps[1]], from[i * run.steps[0]]);
    });
    shape.erase(shape.begin() + axis);
    return out.reshaped(shape);
}

Tensors reduce_mean(const Node& node, const Inputs& in) {
    const Tensor sums = reduce(node, in, 0, std::plus{});
    const float share = static_cast<float>(sums.size()) / static_cast<float>(in[0].size());
    return elementwise(sums, sums, [share](float sum, float) { return sum * share; });
}

/// Products with weights have kernels of their own. What is left is small.
Tensors multiply_matrices(const Node&, const Inputs& in) {
    need(in[0].rank() > 1 && in[1].rank() > 1);
    const auto with_matrix = [&](int rows, int columns) {
        Shape shape =
            joint_shape({in[0].shape.begin(), in[0].shape.end() - 2}, {in[1].shape.begin(), in[1].shape.end() - 2});
        shape.insert(shape.end(), {rows, columns});
        return shape;
    };
    const int rows = in[0].shape[in[0].rank() - 2];
    const int inner = in[0].shape.back();
    const int columns = in[1].shape.back();
    const Tensor left = in[0].broadcast(with_matrix(rows, inner)).row_major();
    const Tensor right = in[1].broadcast(with_matrix(inner, columns)).row_major();
    const Tensor out = filled(Tensor(with_matrix(rows, columns)), 0);
    for (std::ptrdiff_t at = 0; at < left.size(); ++at) {
        const std::ptrdiff_t row = at / inner;
        const float factor = left.data()[at];
        const float* from = right.data() + (row / rows * inner + at % inner) * columns;
        float* to = out.data() + row * columns;
        for (int column = 0; column < columns; ++column) to[column] += factor * from[column];
    }
    return {out};
}

}  // namespace

Operator arithmetic_operator(const std::string& kind) {
    constexpr float lowest = std::numeric_limits<float>::lowest();
    static const std::map<std::string, Operator> known{
        {"Add", binary<std::plus<>>},
        {"Div", divide},
        {"LayerNormalization", normalise_layer},
        {"MatMul", multiply_matrices},
        {"Mod", remainder},
        {"Mul", binary<std::multiplies<>>},
        {"ReduceMax", [](const Node& node, const Inputs& in) { return Tensors{reduce(node, in, lowest, larger)}; }},
        {"ReduceMean", reduce_mean},
        {"ReduceSum", [](const Node& node, const Inputs& in) { return Tensors{reduce(node, in, 0, std::plus{})}; }},
        {"Relu", rectify},
        {"Sigmoid", sigmoid},
        {"Softmax", softmax},
        {"Sub", binary<std::minus<>>},
    };
    return known.contains(kind) ? known.at(kind) : nullptr;
}

}  // namespace earscore::runtime
