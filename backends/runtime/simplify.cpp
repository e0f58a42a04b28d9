#include <algorithm>
#include <cmath>
#include <optional>
#include <set>

#include "numeric/indices.h"
#include "runtime/kernels.h"
#include "runtime/operators.h"

namespace earscore::runtime {
namespace {

void fold_constants(Graph& graph) {
    std::vector<Node> left;
    for (Node& node : graph.nodes) {
        const auto is_known = [&](const std::string& name) { return name.empty() || graph.constants.contains(name); };
        if (!plain_operator(node.kind) || !std::ranges::all_of(node.inputs, is_known)) {
            left.push_back(std::move(node));
            continue;
        }
        Tensors inputs;
        for (const std::string& name : node.inputs) inputs.push_back(graph.constant(name));
        const Tensors outputs = plain_operator(node.kind)(node, Inputs(inputs));
        need(outputs.size() == node.outputs.size());
        for (int i = 0; i < count(outputs); ++i) graph.constants[node.outputs[i]] = outputs[i];
    }
    graph.nodes = std::move(left);
}

/// For (channels, from, to) whose weights depend on `to - from` alone: (2 * columns - 1, channels). Else nothing.
Tensor by_interval(const Tensor& weights) {
    if (weights.rank() != 3 || weights.size() == 0 || weights.shape[1] != weights.shape[2] ||
        weights.shape[0] % interval_channel_step != 0)
        return {};
    const int columns = weights.shape[1];
    const Tensor later = weights.sliced(1, 1, columns - 1).sliced(2, 1, columns - 1).row_major();
    const Tensor earlier = weights.sliced(1, 0, columns - 1).sliced(2, 0, columns - 1).row_major();
    if (!std::ranges::equal(later.values(), earlier.values())) return {};
    const Tensor out({2 * columns - 1, 1, weights.shape[0]});
    copy_into(out.sliced(0, 0, columns),
              weights.sliced(2, 0, 1).sliced(1, columns - 1, columns, -1).transposed({1, 2, 0}));
    copy_into(out.sliced(0, columns - 1, columns), weights.sliced(1, 0, 1).transposed({2, 1, 0}));
    return out.reshaped({2 * columns - 1, weights.shape[0]});
}

/// Goes through the nodes in order, and lets each take over those before it that only it reads.
class Fuser {
public:
    explicit Fuser(Graph& graph) : graph_(graph) {
        for (const Node& node : graph.nodes) {
            for (const std::string& name : node.inputs) ++readers_[name];
        }
        ++readers_[graph.output];
    }

    void add(Node node) {
        if (node.kind == "MatMul") name_the_product(node);
        if (node.kind == "Conv") begin_convolution(node);
        if (node.kind == "Concat") join_softmaxes(node);
        if (node.kind == "Add") name_the_interpolation(node);
        if (std::optional<Node> fused = fused_with_its_product(node)) {
            fused->outputs = node.outputs;
            node = std::move(*fused);
        }
        for (const std::string& name : node.outputs) makers_[name] = count(nodes_);
        nodes_.push_back(std::move(node));
    }

    /// Without those that nothing reads any more.
    std::vector<Node> finish() {
        std::set<std::string> wanted{graph_.output};
        std::vector<Node> kept;
        for (int index = count(nodes_) - 1; index >= 0; --index) {
            Node& node = nodes_[index];
            if (std::ranges::none_of(node.outputs, [&](const std::string& name) { return wanted.contains(name); }))
                continue;
            wanted.insert(node.inputs.begin(), node.inputs.end());
            kept.push_back(std::move(node));
        }
        std::ranges::reverse(kept);
        std::erase_if(graph_.constants, [&](const auto& constant) { return !wanted.contains(constant.first); });
        return kept;
    }

private:
    const Node* maker_of(const std::string& name, std::string_view kind) const {
        const auto found = makers_.find(name);
        return found != makers_.end() && nodes_[found->second].kind == kind ? &nodes_[found->second] : nullptr;
    }

    /// The product that gives this value, if nothing else reads it and it is not rectified yet.
    const Node* open_product(const std::string& name) {
        const Node* product = maker_of(name, "Conv") ? maker_of(name, "Conv") : maker_of(name, "Linear");
        return product && readers_[name] == 1 && !product->numbers.contains("rectified") ? product : nullptr;
    }

    std::string keep(const Tensor& constant) {
        std::string name = "\n" + std::to_string(graph_.constants.size());  // no exporter names a value so
        graph_.constants[name] = constant;
        return name;
    }

    void name_the_product(Node& node) {
        const Tensor weights = graph_.constant(node.input(1));
        if (!weights) return;
        if (weights.rank() == 2) {
            node.kind = "Linear";
            node.inputs.resize(3);
        } else if (const Tensor intervals = by_interval(weights); intervals && maker_of(node.input(0), "Conv")) {
            node.kind = "Intervals";
            node.inputs[1] = keep(intervals);
        }
    }

    /// A difference, resized to twice the frames, cut to the length of another value and added to it.
    void name_the_interpolation(Node& sum) {
        const Node* cut = maker_of(sum.input(1), "Slice");
        const Node* resize = cut ? maker_of(cut->input(0), "Resize") : nullptr;
        if (!resize || !maker_of(resize->input(0), "Sub") || resize->word("mode", "") != "linear" ||
            resize->word("coordinate_transformation_mode", "") != "asymmetric" ||
            integers_at(*resize, 2) != std::vector{1, 1, 2, 1} || integers_at(*cut, 1) != std::vector{0})
            return;
        Node& change = nodes_[makers_[resize->input(0)]];
        change = {"Difference", {change.input(0), "", "", change.input(1)}, change.outputs};
        sum = {"Interpolation", {resize->input(0), "", "", sum.input(0)}, sum.outputs};
    }

    /// A row that is split, and joined again after a softmax of each part.
    void join_softmaxes(Node& joined) const {
        const auto is_along_rows = [](const Node* node) { return node && node->integer("axis", 0) == -1; };
        std::vector<std::string> parts;
        for (const std::string& name : joined.inputs) {
            if (!is_along_rows(maker_of(name, "Softmax"))) return;
            parts.push_back(maker_of(name, "Softmax")->input(0));
        }
        const Node* split = parts.empty() ? nullptr : maker_of(parts.front(), "Split");
        if (is_along_rows(split) && is_along_rows(&joined) && split->outputs == parts)
            joined = {"Softmax", split->inputs, joined.outputs};
    }

    void begin_convolution(Node& node) {
        node.inputs.resize(addend_place + 1);
        need(graph_.constant(node.inputs[1]) && graph_.constant(node.inputs[1]).rank() == 4);
        read_stacked_columns(node);
        const Node* before = maker_of(node.inputs[0], "Conv");
        if (before && before->numbers.contains("rectified")) node.numbers["rectified_input"] = flag_;
    }

    std::vector<int> integers_at(const Node& node, int place) const {
        const Tensor constant = graph_.constant(node.input(place));
        return constant ? constant.integers() : std::vector<int>();
    }

    /// Shifted copies of one padded input, stacked as channels and mixed, are one convolution with uneven taps.
    void read_stacked_columns(Node& node) {
        const Node* stack = maker_of(node.inputs[0], "Concat");
        const Tensor weights = graph_.constant(node.inputs[1]);
        if (!stack || stack->integer("axis", 0) != 1 || weights.shape[2] * weights.shape[3] != 1) return;
        const Node* first = maker_of(stack->input(0), "Slice");
        const Node* padding = first ? maker_of(first->input(0), "Pad") : nullptr;
        if (!padding || !padding->input(2).empty() || padding->word("mode", "constant") != "constant") return;
        const std::vector<int> pads = integers_at(*padding, 1);
        if (pads.size() != 8 || pads != std::vector{0, 0, 0, pads[3], 0, 0, 0, pads[7]}) return;
        std::vector<float> columns;
        std::set<float> widths;
        for (const std::string& name : stack->inputs) {
            const Node* slice = maker_of(name, "Slice");
            if (!slice || slice->input(0) != first->input(0) || integers_at(*slice, 3) != std::vector{3} ||
                integers_at(*slice, 4) != std::vector{1} || integers_at(*slice, 1).size() != 1 ||
                integers_at(*slice, 2).size() != 1)
                return;
            const int start = integers_at(*slice, 1).front();
            columns.push_back(static_cast<float>(start - pads[3]));
            widths.insert(static_cast<float>(integers_at(*slice, 2).front() - start));
        }
        if (widths.size() != 1) return;
        const int taps = count(columns);
        node.numbers["columns"] = Tensor({taps}, columns);
        node.numbers["width"] = Tensor({1}, std::vector(widths.begin(), widths.end()));
        node.inputs[0] = padding->input(0);
        node.inputs[1] =
            keep(weights.reshaped({weights.shape[0], taps, 1, weights.shape[1] / taps}).transposed({0, 3, 2, 1}));
    }

    Node with_normalisation(Node convolution, const Node& norm) {
        const Tensor weights = graph_.constant(convolution.inputs[1]);
        const int outputs = weights.shape[0];
        const auto statistic = [&](int place) {
            need(static_cast<bool>(graph_.constant(norm.input(place))));
            return graph_.constant(norm.input(place)).reshaped({outputs});
        };
        const Tensor factors({outputs, 1, 1, 1});
        const Tensor bias({outputs});
        for (int i = 0; i < outputs; ++i) {
            factors.data()[i] =
                statistic(1).data()[i] / std::sqrt(statistic(4).data()[i] + norm.real("epsilon", 1e-5F));
            bias.data()[i] = statistic(2).data()[i] - statistic(3).data()[i] * factors.data()[i];
        }
        const Tensor scaled(weights.shape);
        combine(scaled, weights, factors.broadcast(weights.shape), std::multiplies{});
        convolution.inputs = {convolution.inputs[0], keep(scaled), keep(bias), ""};
        return convolution;
    }

    std::optional<Node> with_addend(const std::string& sums, const std::string& addend) {
        const Node* product = open_product(sums);
        if (!product || !product->inputs.back().empty()) return std::nullopt;
        const Tensor constant = graph_.constant(addend);
        const bool is_a_bias = constant && constant.shape == Shape{graph_.constant(product->inputs[1]).shape[1]};
        if (product->kind == "Linear" && !is_a_bias) return std::nullopt;
        Node fused = *product;
        fused.inputs.back() = addend;
        return fused;
    }

    std::optional<Node> fused_with_its_product(const Node& node) {
        if (node.kind == "Add") {
            std::optional<Node> fused = with_addend(node.input(1), node.input(0));
            return fused ? fused : with_addend(node.input(0), node.input(1));
        }
        const Node* product = open_product(node.input(0));
        if (!product) return std::nullopt;
        if (node.kind == "BatchNormalization" && product->kind == "Conv" && product->inputs[2].empty() &&
            product->inputs.back().empty())
            return with_normalisation(*product, node);
        if (node.kind != "Relu") return std::nullopt;
        Node fused = *product;
        fused.numbers["rectified"] = flag_;
        return fused;
    }

    Graph& graph_;
    std::vector<Node> nodes_;
    std::map<std::string, int> makers_, readers_;
    Tensor flag_ = filled(Tensor({1}), 1);
};

}  // namespace

void simplify(Graph& graph) {
    fold_constants(graph);
    Fuser fuser(graph);
    for (Node& node : graph.nodes) fuser.add(std::move(node));
    graph.nodes = fuser.finish();
}

}  // namespace earscore::runtime
