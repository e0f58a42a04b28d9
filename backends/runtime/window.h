#pragma once

#include <algorithm>

#include "runtime/graph.h"

namespace earscore::runtime {

inline constexpr int longest_reach = 4096;

/// How a kernel lies along the frames or the columns.
struct Window {
    Window(const Node& node, int axis, int size)
        : size(size),
          dilation(node.integers("dilations", {1, 1})[axis]),
          stride(node.integers("strides", {1, 1})[axis]),
          before(node.integers("pads", {0, 0, 0, 0})[axis]),
          after(node.integers("pads", {0, 0, 0, 0})[2 + axis]) {
        need(std::min({size, dilation, stride}) > 0 && std::min(before, after) >= 0 &&
             std::max({size, dilation, stride, before, after}) < longest_reach && span() < longest_reach);
    }

    int span() const { return (size - 1) * dilation + 1; }
    int offset(int tap) const { return tap * dilation - before; }
    int outputs_from(int inputs) const {
        need(inputs + before + after >= span());
        return (inputs + before + after - span()) / stride + 1;
    }

    int size, dilation, stride, before, after;
};

}  // namespace earscore::runtime
