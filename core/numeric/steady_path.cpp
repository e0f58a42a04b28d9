#include "numeric/steady_path.h"

#include <cstdint>

#include "numeric/indices.h"

namespace earscore {
namespace {

struct Step {
    int origin = 0;
    double total = 0;
};

/// `best_step` is asked about each state of a row in turn.
std::vector<int> viterbi(const Table& scores, const auto& best_step) {
    const int states = scores.width();
    std::vector<double> totals(states);
    std::vector<double> next(states);
    std::vector<std::int16_t> origins;
    for (int row = 0; row < scores.rows(); ++row) {
        for (int to = 0; to < states; ++to) {
            const Step step = best_step(totals, to);
            next[to] = step.total + scores[row][to];
            origins.push_back(static_cast<std::int16_t>(step.origin));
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

}  // namespace

std::vector<int> steady_path(const Table& scores, double change_cost) {
    int leader = 0;  // the only state worth changing from
    return viterbi(scores, [&](const std::vector<double>& totals, int to) {
        if (to == 0) leader = argmax(totals);
        const double changed = totals[leader] - change_cost;
        return changed > totals[to] ? Step{leader, changed} : Step{to, totals[to]};
    });
}

std::vector<int> steady_path(const Table& scores, const std::function<double(int from, int to)>& change_cost) {
    const int states = scores.width();
    std::vector<double> costs;
    for (int to = 0; to < states; ++to) {
        for (int from = 0; from < states; ++from) costs.push_back(from == to ? 0 : change_cost(from, to));
    }
    return viterbi(scores, [&](const std::vector<double>& totals, int to) {
        Step best{to, totals[to]};
        for (int from = 0; from < states; ++from) {
            if (const double total = totals[from] - costs[to * states + from]; total > best.total) best = {from, total};
        }
        return best;
    });
}

}  // namespace earscore
