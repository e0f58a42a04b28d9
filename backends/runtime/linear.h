#pragma once

#include "runtime/matrix.h"

namespace earscore::runtime {

/// Reads a tensor's last axis.
class Linear {
public:
    /// The weights are (inputs, outputs). The bias may be empty.
    Linear(const Tensor& weights, const Tensor& bias, bool is_rectified = false, bool may_be_coarse = false);

    Tensor operator()(const Tensor& input) const;

    /// Room for so many rows of inputs.
    Rows rows(int many) const;
    /// The layer for so many of those, plus an addend if there is one.
    void apply(const Rows& rows, int many, const float* addend, float* out) const;

private:
    int inputs_, outputs_;
    Grain grain_ = Grain::fine;
    std::vector<Matrix> parts_;  // for equal shares of the inputs
    std::vector<float> bias_;
    bool is_rectified_;
    std::vector<int> ignored_;  // inputs without weight, which must not even change how the others are rounded
};

}  // namespace earscore::runtime
