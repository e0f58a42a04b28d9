#pragma once

#include "runtime/operators.h"

namespace earscore::runtime {

/// An ONNX model, made ready to run. Several threads may run it at once. Faults of the file are thrown as `Unfit`.
class Program {
public:
    Program(std::string_view onnx, bool may_be_coarse);

    /// The size of the input's last axis, or 0 if any will do.
    int input_width() const { return input_width_; }
    Tensor run(Tensor input) const;

private:
    struct Step {
        std::vector<std::string> inputs, outputs;
        std::function<Tensors(const Inputs&)> run;
        std::vector<std::string> spent;  // the values that no later step reads
    };

    static Step step_for(const Node& node, const Graph& graph, bool may_be_coarse);

    std::vector<Step> steps_;
    std::map<std::string, Tensor> constants_;
    std::string input_, output_;
    int input_width_;
};

}  // namespace earscore::runtime
