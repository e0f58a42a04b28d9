#include "reviewing/weak_bars.h"

#include <cmath>
#include <tuple>

#include "numeric/indices.h"

namespace earscore {
namespace {

constexpr int most_passages = 3;
constexpr int longest_passage = 4;      // bars
constexpr double earlier_weight = 0.5;  // of a take, against the next

}  // namespace

std::vector<WeakPassage> weak_passages(const std::vector<TakeReview>& takes, int bars) {
    std::vector<double> needs(bars);
    for (const TakeReview& take : takes) {
        // The root keeps one spoilt chord from outweighing a passage that fails throughout.
        for (const PlayedBar& bar : take.bars) needs[bar.bar] = earlier_weight * needs[bar.bar] + std::sqrt(bar.faults);
    }
    std::ranges::replace_if(needs, [](double need) { return need < 1; }, 0);  // mended since
    std::vector<WeakPassage> passages;
    while (count(passages) < most_passages && std::ranges::max(needs) > 0) {
        WeakPassage weakest;
        double most = 0;
        for (int first = 0; first < bars; ++first) {
            double need = 0;
            for (int last = first; last < std::min(bars, first + longest_passage) && needs[first] > 0; ++last) {
                if (needs[last] < 0) break;
                need += needs[last];
                if (need > most) std::tie(most, weakest) = std::pair(need, WeakPassage{first, last});
            }
        }
        std::fill(needs.begin() + weakest.first_bar, needs.begin() + weakest.last_bar + 1, -1);  // taken
        passages.push_back(weakest);
    }
    return passages;
}

std::vector<BarTrend> bar_trends(const std::vector<TakeReview>& takes, int bars) {
    std::vector<std::vector<int>> faults(bars, std::vector<int>(takes.size(), -1));
    for (int take = 0; take < count(takes); ++take) {
        for (const PlayedBar& bar : takes[take].bars) faults[bar.bar][take] = bar.faults;
    }
    std::vector<BarTrend> trends;
    for (int bar = 0; bar < bars; ++bar) {
        std::vector<int> played = faults[bar];
        std::erase(played, -1);
        if (count(played) < 2 || std::ranges::max(played) == 0) continue;
        using enum BarTrend::Kind;
        trends.push_back({bar,
                          played.back() == 0             ? improves
                          : std::ranges::min(played) > 0 ? always_fails
                                                         : unsteady,
                          faults[bar]});
    }
    return trends;
}

}  // namespace earscore
