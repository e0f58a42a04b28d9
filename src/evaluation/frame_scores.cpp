#include "evaluation/frame_scores.h"

#include <algorithm>
#include <functional>

#include "music/statistics.h"

namespace earscore {

FrameScores score_frames(std::span<const Note> reference, std::span<const Note> estimate) {
    return score_rolls(roll_of(reference), roll_of(estimate));
}

FrameScores score_rolls(Roll truth, Roll roll) {
    truth.resize(std::max(truth.size(), roll.size()));
    roll.resize(truth.size());
    std::size_t hits = 0;
    std::size_t references = 0;
    std::size_t estimates = 0;
    std::size_t larger = 0;
    for (std::size_t frame = 0; frame < truth.size(); ++frame) {
        hits += (truth[frame] & roll[frame]).count();
        references += truth[frame].count();
        estimates += roll[frame].count();
        larger += std::max(truth[frame].count(), roll[frame].count());
    }
    if (references == 0) return {};
    return {Retrieval::of(hits, references, estimates),
            static_cast<double>(hits) / static_cast<double>(references + estimates - hits),
            static_cast<double>(larger - hits) / static_cast<double>(references)};
}

Roll likely_pitches(const Table& probabilities) {
    Roll roll(probabilities.rows());
    for (int row = 0; row < count(roll); ++row) {
        for (int key = 0; key < piano_keys; ++key) roll[row][lowest_piano_key + key] = probabilities[row][key] > 0.5F;
    }
    return roll;
}

double average_precision(const Roll& truth, const Table& probabilities) {
    std::vector<float> of_true;
    std::vector<float> of_all;
    for (int row = 0; row < std::max(count(truth), probabilities.rows()); ++row) {
        for (int key = 0; key < piano_keys; ++key) {
            of_all.push_back(row < probabilities.rows() ? probabilities[row][key] : 0);
            if (row < count(truth) && truth[row][lowest_piano_key + key]) of_true.push_back(of_all.back());
        }
    }
    std::ranges::sort(of_true, std::greater{});
    std::ranges::sort(of_all, std::greater{});
    double sum = 0;
    for (const float threshold : of_true) {
        const auto passing = [&](const std::vector<float>& values) {
            return static_cast<double>(std::ranges::upper_bound(values, threshold, std::greater{}) - values.begin());
        };
        sum += passing(of_true) / passing(of_all);
    }
    return sum / std::max(1, count(of_true));
}

}  // namespace earscore
