#pragma once

#include "runtime/linear.h"
#include "runtime/operators.h"

namespace earscore::runtime {

/// ONNX's bidirectional LSTM, but for the length of its memory. Several sequences side by side run much faster than
/// one, so a long one is cut into stretches at fixed rows, and each starts afresh a little before its first row.
class Recurrence {
public:
    Recurrence(const Node& node, const Graph& graph);

    /// Takes all the node's inputs. From (steps, sequences, inputs) to (steps, directions, sequences, hidden).
    Tensor operator()(const Inputs& in) const;

private:
    struct Direction {
        Linear from_input, from_hidden;
    };

    void run_direction(int direction, const Rows& inputs, const Inputs& in, const Tensor& out) const;

    int hidden_;
    std::vector<Direction> directions_;
};

}  // namespace earscore::runtime
