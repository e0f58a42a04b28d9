#pragma once

// The operators of ONNX (opset 17) that keep nothing between runs, as far as PyTorch exports earscore's networks to
// them.

#include "runtime/graph.h"

namespace earscore::runtime {

using Tensors = std::vector<Tensor>;

/// The values that a node reads. One that is left out is empty.
class Inputs {
public:
    explicit Inputs(Tensors tensors) : tensors_(std::move(tensors)) {}

    bool has(std::size_t place) const { return place < tensors_.size() && tensors_[place]; }
    const Tensor& operator[](std::size_t place) const {
        need(has(place));
        return tensors_[place];
    }
    std::size_t size() const { return tensors_.size(); }

private:
    Tensors tensors_;
};

using Operator = Tensors (*)(const Node&, const Inputs&);

/// Those that only move numbers about, and those that calculate. Each gives nothing for a kind that is not its own.
Operator shaping_operator(const std::string& kind);
Operator arithmetic_operator(const std::string& kind);

inline Operator plain_operator(const std::string& kind) {
    return shaping_operator(kind) ? shaping_operator(kind) : arithmetic_operator(kind);
}

}  // namespace earscore::runtime
