#pragma once

#include "runtime/linear.h"
#include "runtime/operators.h"

namespace earscore::runtime {

/// ONNX's bidirectional LSTM.
class Recurrence {
public:
    Recurrence(const Node& node, const Graph& graph, bool may_be_coarse);

    /// Takes all the node's inputs. From (steps, sequences, inputs) to (steps, directions, sequences, hidden).
    Tensor operator()(const Inputs& in) const;

private:
    struct Direction {
        Linear from_input, from_hidden;
    };

    int hidden_;
    std::vector<Direction> directions_;
};

}  // namespace earscore::runtime
