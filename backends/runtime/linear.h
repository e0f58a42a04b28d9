#pragma once

#include "runtime/matrix.h"

namespace earscore::runtime {

/// Reads a tensor's last axis.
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

}  // namespace earscore::runtime
