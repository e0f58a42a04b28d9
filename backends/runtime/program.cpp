#include "runtime/program.h"

#include <utility>

#include "numeric/indices.h"
#include "runtime/recurrence.h"
#include "runtime/sweep.h"

namespace earscore::runtime {
namespace {

std::set<std::string> read_from(const Graph& graph, int first_node) {
    std::set<std::string> names{graph.output};
    for (const Node& node : std::span(graph.nodes).subspan(first_node))
        names.insert(node.inputs.begin(), node.inputs.end());
    return names;
}

}  // namespace

Program::Step Program::step_for(const Node& node, const Graph& graph, bool may_be_coarse) {
    if (node.kind == "Linear") {
        const Tensor weights = graph.constant(node.input(1));
        need(weights.rank() == 2);
        return {{node.input(0)},
                node.outputs,
                [layer = Linear(weights, graph.constant(node.input(2)), node.numbers.contains("rectified"),
                                may_be_coarse)](const Inputs& in) { return Tensors{layer(in[0])}; }};
    }
    if (node.kind == "LSTM") {
        return {{node.input(0), "", "", "", "", node.input(5), node.input(6)},
                {node.outputs.front()},
                [layer = Recurrence(node, graph, may_be_coarse)](const Inputs& in) { return Tensors{layer(in)}; }};
    }
    const Operator plain = plain_operator(node.kind);
    if (!plain) throw Unfit("earscore cannot run its " + node.kind);
    return {node.inputs, node.outputs, [node, plain](const Inputs& in) { return plain(node, in); }};
}

Program::Program(std::string_view onnx, bool may_be_coarse) {
    Graph graph = read_onnx(onnx);
    simplify(graph);
    input_ = graph.input;
    output_ = graph.output;
    input_width_ = graph.input_width;

    std::vector<Sweep::Link> links;
    const auto end_sweep = [&](int next_node) {
        if (links.empty()) return;
        const Sweep sweep(std::exchange(links, {}), read_from(graph, next_node));
        steps_.push_back({sweep.inputs(), sweep.outputs(), sweep});
    };
    for (int index = 0; index < count(graph.nodes); ++index) {
        const Node& node = graph.nodes[index];
        const std::shared_ptr<const LineLayer> layer = line_layer(node, graph, may_be_coarse);
        if (layer) {
            links.push_back({layer, node.input(0), node.input(addend_place), node.outputs.front()});
        } else {
            end_sweep(index);
            steps_.push_back(step_for(node, graph, may_be_coarse));
        }
    }
    end_sweep(count(graph.nodes));

    std::set<std::string> read_later{output_, ""};
    for (int index = count(steps_) - 1; index >= 0; --index) {
        for (const std::string& name : steps_[index].inputs) {
            if (read_later.insert(name).second) steps_[index].spent.push_back(name);
            if (graph.constants.contains(name)) constants_[name] = graph.constant(name);
        }
    }
}

Tensor Program::run(Tensor input) const {
    std::map<std::string, Tensor> values = constants_;
    values[input_] = std::move(input);
    for (const Step& step : steps_) {
        Tensors inputs;
        for (const std::string& name : step.inputs) inputs.push_back(values[name]);
        for (const std::string& name : step.spent) values.erase(name);
        Tensors outputs = step.run(Inputs(std::move(inputs)));
        need(outputs.size() == step.outputs.size());
        for (int i = 0; i < count(outputs); ++i) values[step.outputs[i]] = std::move(outputs[i]);
    }
    need(static_cast<bool>(values[output_]));
    return values[output_];
}

}  // namespace earscore::runtime
