#pragma once

// The layers that read a tensor's last axis.

#include "runtime/matrix.h"
#include "runtime/operators.h"

namespace earscore::runtime {

class Linear {
public:
    /// The weights are (inputs, outputs). The bias may be empty.
    Linear(const Tensor& weights, const Tensor& bias, bool is_rectified = false);

    Tensor operator()(const Tensor& input) const;
    /// The same for so many of these rows, plus an addend if there is one.
    void apply(const Rows& rows, int many, const float* addend, float* out) const;
    int inputs() const { return weights_.inputs(); }

private:
    Matrix weights_;
    std::vector<float> bias_;
    bool is_rectified_;
    std::vector<int> ignored_;  // inputs without weight, which must not even change how the others are rounded
};

/// ONNX's LSTM, from (steps, sequences, inputs) to (steps, directions, sequences, hidden).
class Recurrence {
public:
    Recurrence(const Node& node, const Graph& graph);

    /// Takes all the node's inputs.
    Tensor operator()(const Inputs& in) const;

private:
    struct Direction {
        Linear from_input, from_hidden;
    };

    int hidden_;
    std::vector<Direction> directions_;
};

}  // namespace earscore::runtime
