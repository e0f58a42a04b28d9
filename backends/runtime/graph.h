#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/tensor.h"

namespace earscore::runtime {

/// One of ONNX's operators, or what `simplify` has made of several.
struct Node {
    std::string kind;
    std::vector<std::string> inputs;  ///< the names of values; one that is left out is empty
    std::vector<std::string> outputs;
    std::map<std::string, Tensor> numbers;  ///< its attributes
    std::map<std::string, std::string> words;

    std::string input(std::size_t place) const { return place < inputs.size() ? inputs[place] : ""; }
    /// An attribute, which must be as long as its default unless that is empty.
    std::vector<int> integers(const std::string& name, const std::vector<int>& otherwise = {}) const;
    int integer(const std::string& name, int otherwise) const { return integers(name, {otherwise}).front(); }
    float real(const std::string& name, float otherwise) const;
    std::string word(const std::string& name, const std::string& otherwise) const;
};

inline constexpr int addend_place = 3;

struct Graph {
    std::vector<Node> nodes;  ///< each after those that it reads
    std::map<std::string, Tensor> constants;
    std::string input;
    std::string output;
    int input_width = 0;  ///< the size of the input's last axis, or 0 if any will do

    /// In row-major order. Empty if that value is no constant.
    Tensor constant(const std::string& name) const;
};

/// Throws `Unfit` if the bytes are no ONNX model with one input and one output.
Graph read_onnx(std::string_view bytes);

/// Works out all that does not depend on the input, and joins to each product what can be done while its sums are at
/// hand. Afterwards these kinds have other meanings than ONNX's:
///
/// - "Conv" takes {x, weights, bias, addend}. It may be "rectified", have a "rectified_input", and have its taps at
///   any "columns" of a given "width".
/// - "Linear" takes {x, weights, bias}, and may be "rectified".
/// - "Intervals" takes {x, weights}, with a weight for each channel and each distance from one column to another.
/// - "Softmax" takes {x, widths}, if each row has several distributions.
/// - "Difference" takes {x, -, -, addend}, of one shape, and subtracts the second.
/// - "Interpolation" takes the same. It adds x, which has a line for each even frame, to all frames of the addend.
void simplify(Graph& graph);

}  // namespace earscore::runtime
