#pragma once

// Weights and inputs in the form that the kernels multiply.

#include "runtime/kernels.h"
#include "runtime/tensor.h"

namespace earscore::runtime {

/// Memory for so many pairs, set to zero and aligned for any vector.
class PairStore {
public:
    explicit PairStore(std::ptrdiff_t pairs);
    Pair* data() const { return pairs_.get(); }

private:
    std::shared_ptr<Pair> pairs_;
};

inline Pair fine_pair(int first, int second) {
    return static_cast<Pair>((static_cast<unsigned>(first) & 0xFFFFU) | static_cast<unsigned>(second) << 16U);
}

/// Rows of inputs, rounded to a grain. They begin as zeros.
class Rows {
public:
    Rows(Grain grain, int rows, int width);

    /// Whole rows, which must be part of a tensor. A few zeros may be written after them.
    void set(int first_row, std::span<const float> values);
    int pairs() const { return (width_ + 1) / 2; }

private:
    friend class Matrix;
    Grain grain_;
    int width_;
    PairStore rows_;
    std::vector<float> units_;
};

class Matrix {
public:
    /// From (inputs, outputs). Throws `Unfit` unless they are all numbers.
    Matrix(const Tensor& weights, Grain grain);

    int inputs() const { return inputs_; }
    int outputs() const { return outputs_; }
    int pairs() const { return (inputs_ + 1) / 2; }
    /// (vectors, pairs, lanes)
    const Pair* weights() const { return weights_.data(); }
    /// How many outputs one vector of weights serves.
    static int vector_columns(Grain grain) { return kernels().lanes * (grain == Grain::fine ? 1 : 2); }
    Term times(const Rows& rows, int first_row) const;

private:
    void set_column(int column, std::span<const float> weights, Grain grain);

    int inputs_, outputs_;
    PairStore weights_, starts_;
    std::vector<float> units_;
};

/// A bias for so many outputs, as a `Product` takes it. Without one it is zeros.
std::vector<float> padded_bias(const Tensor& bias, int outputs);

}  // namespace earscore::runtime
