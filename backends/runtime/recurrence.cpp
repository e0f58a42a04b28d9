#include "runtime/recurrence.h"

#include <algorithm>

#include "numeric/indices.h"

namespace earscore::runtime {
namespace {

constexpr int rows_at_once = 48;  // whose gates stay in the processor's cache, beside the weights

}  // namespace

Recurrence::Recurrence(const Node& node, const Graph& graph, bool may_be_coarse)
    : hidden_(node.integer("hidden_size", 0)) {
    const Tensor from_input = graph.constant(node.input(1));
    const Tensor from_hidden = graph.constant(node.input(2));
    const Tensor biases = graph.constant(node.input(3));
    need(node.word("direction", "") == "bidirectional" && node.input(4).empty() && node.input(7).empty());
    need(from_input.rank() == 3 && from_hidden.rank() == 3 && from_hidden.shape[2] == hidden_ && biases);
    const int gates = 4 * hidden_;
    for (int direction = 0; direction < 2; ++direction) {
        const auto linear = [&](const Tensor& weights, int bias) {
            return Linear(weights.sliced(0, direction, 1).reshaped({gates, weights.shape[2]}).transposed({1, 0}),
                          biases.reshaped({4, gates}).sliced(0, 2 * direction + bias, 1), false, may_be_coarse);
        };
        directions_.push_back({linear(from_input, 0), linear(from_hidden, 1)});
    }
}

Tensor Recurrence::operator()(const Inputs& in) const {
    need(in[0].rank() == 3);
    const int steps = in[0].shape[0];
    const int sequences = in[0].shape[1];
    const int steps_at_once = std::max(1, rows_at_once / std::max(1, sequences));
    const std::ptrdiff_t width = hidden_;
    const Tensor out({steps, sequences, count(directions_), hidden_});
    const Tensor gates({sequences, 4 * hidden_});
    for (int direction = 0; direction < count(directions_); ++direction) {
        const auto first_state = [&](int place) {
            Tensor state({1, sequences, hidden_});
            copy_into(state, in[place].broadcast({2, sequences, hidden_}).sliced(0, direction, 1));
            return state;
        };
        const Tensor cells = first_state(6);
        const Tensor last = first_state(5);
        const auto& [from_input, from_hidden] = directions_[direction];
        Rows hidden = from_hidden.rows(sequences);
        for (int done = 0; done < steps; done += steps_at_once) {
            const int many = std::min(steps_at_once, steps - done);
            const int first = direction == 0 ? done : steps - done - many;
            const Tensor heard = from_input(in[0].sliced(0, first, many));
            for (int turn = 0; turn < many; ++turn) {
                const int step = direction == 0 ? turn : many - 1 - turn;
                hidden.set(0, last.values());
                from_hidden.apply(hidden, sequences, heard.data() + step * gates.size(), gates.data());
                for (int sequence = 0; sequence < sequences; ++sequence) {
                    float* own = last.data() + sequence * width;
                    kernels().remember(gates.data() + sequence * width * 4,
                                       cells.values().subspan(sequence * width, width), own);
                    std::copy_n(
                        own, width,
                        out.data() + (first + step) * out.strides[0] + sequence * out.strides[1] + direction * width);
                }
            }
        }
    }
    return out.transposed({0, 2, 1, 3});
}

}  // namespace earscore::runtime
