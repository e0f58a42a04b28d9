#include "inference/sequence_run.h"

#include <algorithm>

#include "numeric/indices.h"

namespace earscore {
namespace {

// A recurrent network runs several times faster on a batch of stretches than on one long sequence.
constexpr int longest_stretch = 640;
constexpr int overlap = 96;
constexpr int largest_batch = 6;
// OpenVINO prepares and keeps kernels for each length, so short pieces share a few. They are padded as examples are.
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
    const int stretches = (rows - overlap + longest_stretch - overlap - 1) / (longest_stretch - overlap);
    const int length = (rows + (stretches - 1) * overlap + stretches - 1) / stretches;
    const auto start_of = [&](int stretch) { return std::min(stretch * (length - overlap), rows - length); };

    Table result;
    int done = 0;
    for (int first = 0; first < stretches; first += largest_batch) {
        const int batch = std::min(largest_batch, stretches - first);
        Table input(0, features.width());
        for (int i = 0; i < batch; ++i) input.append(features.slice(start_of(first + i), length));
        const Table output = network.run(input, batch);
        if (first == 0) result = Table(rows, output.width());
        for (int i = 0; i < batch; ++i) {
            const int start = start_of(first + i);
            const int end = first + i + 1 == stretches ? rows : start + length - overlap / 2;
            std::ranges::copy(output.slice(i * length + done - start, end - done),
                              result.slice(done, end - done).begin());
            done = end;
        }
    }
    return result;
}

}  // namespace earscore
