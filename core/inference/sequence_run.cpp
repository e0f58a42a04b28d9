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
    // The stretches begin at fixed rows, so that a change at the end of a piece cannot move its beginning.
    constexpr int hop = longest_stretch - overlap;
    const int whole_stretches = (rows - overlap - 1) / hop;
    Table result;
    const auto keep = [&](const Table& output, int first_row, int stretch, int end) {
        const int start = stretch == 0 ? 0 : overlap / 2;
        if (stretch == 0) result = Table(0, output.width());
        result.append(output.slice(first_row + start, end - start));
    };
    for (int first = 0; first < whole_stretches; first += largest_batch) {
        const int batch = std::min(largest_batch, whole_stretches - first);
        Table input(0, features.width());
        for (int i = 0; i < batch; ++i) input.append(features.slice((first + i) * hop, longest_stretch));
        const Table output = network.run(input, batch);
        for (int i = 0; i < batch; ++i) keep(output, i * longest_stretch, first + i, longest_stretch - overlap / 2);
    }
    Table rest(0, features.width());
    rest.append(features.slice(whole_stretches * hop, rows - whole_stretches * hop));
    keep(run_short(network, rest), 0, whole_stretches, rest.rows());
    return result;
}

}  // namespace earscore
