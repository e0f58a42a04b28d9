#include "numeric/steady_path.h"

#include <cstdint>

#include "numeric/indices.h"

namespace earscore {

std::vector<int> steady_path(const Table& scores, double change_cost) {
    return steady_path(scores, [=](int, int) { return change_cost; });
}

std::vector<int> steady_path(const Table& scores, const std::function<double(int from, int to)>& change_cost) {
    const int states = scores.width();
    std::vector<double> costs;
    for (int to = 0; to < states; ++to) {
        for (int from = 0; from < states; ++from) costs.push_back(from == to ? 0 : change_cost(from, to));
    }
    std::vector<double> totals(states);
    std::vector<double> next(states);
    std::vector<std::int16_t> origins;
    for (int row = 0; row < scores.rows(); ++row) {
        for (int to = 0; to < states; ++to) {
            int origin = to;
            double best = totals[to];
            for (int from = 0; from < states; ++from) {
                if (const double total = totals[from] - costs[to * states + from]; total > best) {
                    best = total;
                    origin = from;
                }
            }
            next[to] = best + scores[row][to];
            origins.push_back(static_cast<std::int16_t>(origin));
        }
        std::swap(totals, next);
    }
    std::vector<int> path(scores.rows());
    int state = argmax(totals);
    for (int row = scores.rows() - 1; row >= 0; --row) {
        path[row] = state;
        state = origins[static_cast<std::size_t>(row) * states + state];
    }
    return path;
}

}  // namespace earscore
