#include <algorithm>
#include <array>
#include <cmath>

#include "evaluation/matching.h"
#include "numeric/indices.h"

namespace earscore {
namespace {

constexpr Seconds tolerance = 0.05;
constexpr double offset_ratio = 0.2;
constexpr double velocity_tolerance = 0.1;
constexpr Seconds shortest = 0.001;  // mir_eval knows no note without length

/// mir_eval rounds to a tenth of a millisecond, so that a distance of exactly the tolerance passes.
Seconds distance(Seconds a, Seconds b) { return std::nearbyint(std::abs(a - b) * 1e4) / 1e4; }

bool offsets_agree(const Note& truth, const Note& note) {
    const Seconds end = std::max(truth.offset, truth.onset + shortest);
    return distance(end, std::max(note.offset, note.onset + shortest)) <=
           std::max(tolerance, offset_ratio * (end - truth.onset));
}

/// Maximum bipartite matching by augmenting paths.
class Matcher {
public:
    Matcher(std::vector<std::vector<int>> candidates, int references)
        : candidates_(std::move(candidates)), partner_(references, -1), visited_(references, -1) {}

    std::vector<std::pair<int, int>> pairs() {
        // First come, first served in the references' order, as in mir_eval: where there are several largest
        // matchings, the velocity figure depends on which is found.
        std::vector<int> waiting;
        for (int estimate = 0; estimate < count(candidates_); ++estimate) {
            if (!candidates_[estimate].empty()) waiting.push_back(estimate);
        }
        std::ranges::stable_sort(waiting, {}, [&](int estimate) { return candidates_[estimate].front(); });
        std::erase_if(waiting, [&](int estimate) { return take_free(estimate); });
        for (const int estimate : waiting) place(estimate, estimate);
        std::vector<std::pair<int, int>> pairs;
        for (int reference = 0; reference < count(partner_); ++reference) {
            if (partner_[reference] >= 0) pairs.emplace_back(reference, partner_[reference]);
        }
        return pairs;
    }

private:
    bool take_free(int estimate) {
        const auto free =
            std::ranges::find(candidates_[estimate], -1, [&](int reference) { return partner_[reference]; });
        if (free != candidates_[estimate].end()) partner_[*free] = estimate;
        return free != candidates_[estimate].end();
    }

    bool place(int estimate, int search) {
        return take_free(estimate) || std::ranges::any_of(candidates_[estimate], [&](int reference) {
                   const bool freed =
                       std::exchange(visited_[reference], search) != search && place(partner_[reference], search);
                   if (freed) partner_[reference] = estimate;
                   return freed;
               });
    }

    std::vector<std::vector<int>> candidates_;
    std::vector<int> partner_, visited_;
};

std::size_t count_right_velocities(std::span<const TunedNote> reference, std::span<const TunedNote> estimate,
                                   const std::vector<std::pair<int, int>>& pairs) {
    if (pairs.empty()) return 0;
    const auto [softest, loudest] = std::ranges::minmax(reference, {}, &Note::velocity);
    const double range = std::max(1, loudest.velocity - softest.velocity);
    const auto truth = [&, low = softest.velocity](int index) { return (reference[index].velocity - low) / range; };
    double mean_x = 0;
    double mean_y = 0;
    for (const auto& [r, e] : pairs) {
        mean_x += estimate[e].velocity;
        mean_y += truth(r);
    }
    mean_x /= count(pairs);
    mean_y /= count(pairs);
    double covariance = 0;
    double variance = 0;
    for (const auto& [r, e] : pairs) {
        covariance += (estimate[e].velocity - mean_x) * (truth(r) - mean_y);
        variance += std::pow(estimate[e].velocity - mean_x, 2);
    }
    const double slope = variance > 0 ? covariance / variance : 0;
    return std::ranges::count_if(pairs, [&](const auto& pair) {
        return std::abs(mean_y + slope * (estimate[pair.second].velocity - mean_x) - truth(pair.first)) <
               velocity_tolerance;
    });
}

}  // namespace

Retrieval Retrieval::of(std::size_t hits, std::size_t references, std::size_t estimates) {
    if (hits == 0) return {};
    const auto share = [&](std::size_t whole) { return static_cast<double>(hits) / static_cast<double>(whole); };
    return {share(estimates), share(references), 2 * share(references + estimates)};
}

std::vector<std::pair<int, int>> match_tuned_notes(std::span<const TunedNote> reference,
                                                   std::span<const TunedNote> estimate, Offsets offsets) {
    std::array<std::vector<int>, 128> by_pitch;
    const auto onset_of = [&](int index) { return reference[index].onset; };
    for (int i = 0; i < count(reference); ++i) by_pitch.at(reference[i].pitch).push_back(i);
    for (auto& strikes : by_pitch) std::ranges::stable_sort(strikes, {}, onset_of);

    std::vector<std::vector<int>> candidates;
    for (const TunedNote& note : estimate) {
        auto& near = candidates.emplace_back();
        for (int pitch = std::max(0, note.pitch - 1); pitch <= std::min(127, note.pitch + 1); ++pitch) {
            const auto& strikes = by_pitch.at(pitch);
            for (auto it = std::ranges::lower_bound(strikes, note.onset - 2 * tolerance, {}, onset_of);
                 it != strikes.end() && onset_of(*it) < note.onset + 2 * tolerance; ++it) {
                const TunedNote& truth = reference[*it];
                if (std::abs(truth.exact_pitch() - note.exact_pitch()) <= pitch_tolerance &&
                    distance(truth.onset, note.onset) <= tolerance &&
                    (offsets == Offsets::ignored || offsets_agree(truth, note))) {
                    near.push_back(*it);
                }
            }
        }
        std::ranges::sort(near);
    }
    return Matcher(std::move(candidates), count(reference)).pairs();
}

NoteScores score_tuned_notes(std::span<const TunedNote> reference, std::span<const TunedNote> estimate) {
    const auto retrieval = [&](std::size_t hits) { return Retrieval::of(hits, reference.size(), estimate.size()); };
    const auto whole = match_tuned_notes(reference, estimate, Offsets::compared);
    return {retrieval(match_tuned_notes(reference, estimate, Offsets::ignored).size()), retrieval(whole.size()),
            retrieval(count_right_velocities(reference, estimate, whole))};
}

std::vector<std::pair<int, int>> match_notes(std::span<const Note> reference, std::span<const Note> estimate,
                                             Offsets offsets) {
    return match_tuned_notes(in_tune(reference), in_tune(estimate), offsets);
}

NoteScores score_notes(std::span<const Note> reference, std::span<const Note> estimate) {
    return score_tuned_notes(in_tune(reference), in_tune(estimate));
}

}  // namespace earscore
