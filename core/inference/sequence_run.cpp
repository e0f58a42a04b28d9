#include "inference/sequence_run.h"

#include <algorithm>

#include "numeric/indices.h"

namespace earscore {
namespace {

// A long piece is read in parts, which bounds the memory.
constexpr int longest_part = 3840;
constexpr int shortest_part = 640;
constexpr int overlap = 96;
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
    if (rows <= shortest_part) return run_short(network, features);
    if (rows <= longest_part) return network.run(features);
    // The parts begin at fixed rows, so that a change at the end of a piece cannot move its beginning. Only the last
    // may begin earlier: a short one would have too little to go by.
    Table result;
    for (int next = 0, done = 0; done < rows; next += longest_part - overlap) {
        const int start = std::min(next, rows - shortest_part);
        const int end = std::min(rows, next + longest_part);
        Table part(0, features.width());
        part.append(features.slice(start, end - start));
        const Table output = network.run(part);
        if (done == 0) result = Table(0, output.width());
        result.append(output.slice(done - start, (end == rows ? end : end - overlap / 2) - done));
        done = result.rows();
    }
    return result;
}

}  // namespace earscore
