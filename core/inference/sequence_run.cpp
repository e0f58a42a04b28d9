#include "inference/sequence_run.h"

#include <algorithm>

#include "numeric/indices.h"

namespace earscore {
namespace {

// A recurrent network runs several times faster on a batch of stretches than on one long sequence.
constexpr int longest_stretch = 640;
constexpr int overlap = 96;
constexpr int largest_batch = 6;
// Short pieces are padded as examples are.
constexpr int length_step = 8;

Table run_short(const Network& network, Table features) {
    const int rows = features.rows();
    features.append(Table(modulo(-rows, length_step), features.width()).values());
    const Table padded = network.run(features);
    Table result(0, padded.width());
    result.append(padded.slice(0, rows));
    return result;
}

}  // namespace

Table run_sequence(const Network& network, const Table& features) {
    const int rows = features.rows();
    if (rows <= longest_stretch) return run_short(network, features);
    // The stretches begin at fixed rows, so that a change at the end of a piece cannot move its beginning. Only the
    // last begins earlier, so as to be as long as the others: a short one would have too little to go by.
    constexpr int hop = longest_stretch - overlap;
    const int stretches = (rows - overlap - 1) / hop + 1;
    const auto start_of = [&](int stretch) { return std::min(stretch * hop, rows - longest_stretch); };
    Table result;
    for (int first = 0; first < stretches; first += largest_batch) {
        const int batch = std::min(largest_batch, stretches - first);
        Table input(0, features.width());
        input.reserve(batch * longest_stretch);
        for (int i = 0; i < batch; ++i) input.append(features.slice(start_of(first + i), longest_stretch));
        const Table output = network.run(input, batch);
        if (first == 0) result = Table(0, output.width());
        result.reserve(rows);
        for (int i = 0; i < batch; ++i) {
            const int stretch = first + i;
            const int end = stretch + 1 == stretches ? rows : (stretch + 1) * hop + overlap / 2;
            result.append(output.slice(i * longest_stretch + result.rows() - start_of(stretch), end - result.rows()));
        }
    }
    return result;
}

}  // namespace earscore
