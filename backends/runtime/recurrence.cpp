#include "runtime/recurrence.h"

#include <algorithm>

#include "numeric/indices.h"

namespace earscore::runtime {
namespace {

constexpr int stretch_length = 640;
constexpr int run_up = 48;
constexpr int rows_projected_at_once = 72;

/// The steps of one sequence that are taken in turn, of which the first few only fill the memory.
struct Stretch {
    int sequence = 0;
    int first = 0;
    int way = 1;  // 1 or -1
    int length = 0;
    int unheard = 0;

    int step(int turn) const { return first + way * turn; }
};

/// The longest first.
std::vector<Stretch> stretches_of(int steps, int sequences, bool is_backward) {
    std::vector<Stretch> stretches;
    for (int start = 0; start < steps; start += stretch_length) {
        const int end = std::min(steps, start + stretch_length);
        const int unheard = std::min(run_up, is_backward ? steps - end : start);
        for (int sequence = 0; sequence < sequences; ++sequence) {
            stretches.push_back({sequence, is_backward ? end + unheard - 1 : start - unheard, is_backward ? -1 : 1,
                                 end - start + unheard, unheard});
        }
    }
    std::ranges::stable_sort(stretches, std::greater{}, &Stretch::length);
    return stretches;
}

}  // namespace

Recurrence::Recurrence(const Node& node, const Graph& graph) : hidden_(node.integer("hidden_size", 0)) {
    const Tensor from_input = graph.constant(node.input(1));
    const Tensor from_hidden = graph.constant(node.input(2));
    const Tensor biases = graph.constant(node.input(3));
    need(node.word("direction", "") == "bidirectional" && node.input(4).empty() && node.input(7).empty());
    need(from_input.rank() == 3 && from_hidden.rank() == 3 && from_hidden.shape[2] == hidden_ && biases);
    const int gates = 4 * hidden_;
    for (int direction = 0; direction < 2; ++direction) {
        const auto linear = [&](const Tensor& weights, int bias) {
            return Linear(weights.sliced(0, direction, 1).reshaped({gates, weights.shape[2]}).transposed({1, 0}),
                          biases.reshaped({4, gates}).sliced(0, 2 * direction + bias, 1));
        };
        directions_.push_back({linear(from_input, 0), linear(from_hidden, 1)});
    }
}

Tensor Recurrence::operator()(const Inputs& in) const {
    need(in[0].rank() == 3 && in[0].size() > 0 && in[0].shape[2] == directions_.front().from_input.inputs());
    const int steps = in[0].shape[0];
    const int sequences = in[0].shape[1];
    Rows inputs(Grain::fine, steps * sequences, in[0].shape[2]);
    inputs.set(0, in[0].row_major().values());
    const Tensor out({steps, sequences, count(directions_), hidden_});
    for (int direction = 0; direction < count(directions_); ++direction) run_direction(direction, inputs, in, out);
    return out.transposed({0, 2, 1, 3});
}

void Recurrence::run_direction(int direction, const Rows& inputs, const Inputs& in, const Tensor& out) const {
    const auto& [from_input, from_hidden] = directions_[direction];
    const int sequences = out.shape[1];
    const std::vector<Stretch> stretches = stretches_of(out.shape[0], sequences, direction == 1);
    const auto first_state = [&](int place) {
        const Tensor given = in[place].broadcast({2, sequences, hidden_}).sliced(0, direction, 1);
        Tensor state({1, count(stretches), hidden_});
        for (int i = 0; i < count(stretches); ++i)
            copy_into(state.sliced(1, i, 1), given.sliced(1, stretches[i].sequence, 1));
        return state;
    };
    const Tensor last = first_state(5);
    const Tensor cells = first_state(6);
    const std::size_t width = hidden_;
    const int most_rows = std::max(rows_projected_at_once, count(stretches));
    Rows coming(Grain::fine, most_rows, from_input.inputs());
    Rows hidden(Grain::fine, count(stretches), hidden_);
    const Tensor projected({most_rows, 4 * hidden_});
    const Tensor gates({count(stretches), 4 * hidden_});
    for (int done = 0, running = count(stretches); done < stretches.front().length;) {
        while (stretches[running - 1].length <= done) --running;
        const int turns = std::min(most_rows / running, stretches[running - 1].length - done);
        for (int row = 0; row < turns * running; ++row) {
            const Stretch& stretch = stretches[row % running];
            coming.take(row, inputs, stretch.step(done + row / running) * sequences + stretch.sequence);
        }
        from_input.apply(coming, turns * running, nullptr, projected.data());
        for (int turn = 0; turn < turns; ++turn, ++done) {
            hidden.set(0, last.values().first(running * width));
            from_hidden.apply(hidden, running, projected.data() + 4 * width * running * turn, gates.data());
            for (int i = 0; i < running; ++i) {
                const Stretch& stretch = stretches[i];
                float* own = last.data() + i * width;
                kernels().remember(gates.data() + 4 * width * i, {cells.data() + i * width, width}, own);
                if (done < stretch.unheard) continue;
                std::copy_n(own, width,
                            out.data() + stretch.step(done) * out.strides[0] + stretch.sequence * out.strides[1] +
                                direction * out.strides[2]);
            }
        }
    }
}

}  // namespace earscore::runtime
