#include "evaluation/frame_scores.h"

#include <algorithm>
#include <bitset>
#include <cmath>
#include <functional>
#include <map>

#include "model/roll.h"
#include "numeric/indices.h"
#include "numeric/rounding.h"

namespace earscore {
namespace {

constexpr Seconds rounding = 1e-8;  // times so close are the same

/// The very number that a text file gives for it, which a product would not be.
Seconds time_of_row(int row) { return row / (1 / roll_step); }

int rows_until(Seconds end) { return static_cast<int>(std::floor(end / roll_step)) + 1; }

std::vector<PitchFrame> likely_frames(const Table& probabilities) {
    std::vector<PitchFrame> frames(probabilities.rows());
    for (int row = 0; row < count(frames); ++row) {
        frames[row].time = time_of_row(row);
        for (int key = 0; key < piano_keys; ++key) {
            if (probabilities[row][key] > 0.5F) frames[row].pitches.push_back(lowest_piano_key + key);
        }
    }
    return frames;
}

class FrameTally {
public:
    void add(std::span<const double> truth, std::span<const double> estimate) {
        hits_ += count_pairs(truth, estimate, pitch_tolerance);
        references_ += truth.size();
        estimates_ += estimate.size();
        larger_ += std::max(truth.size(), estimate.size());
    }

    FrameScores scores() const {
        if (references_ == 0) return {};
        return {Retrieval::of(hits_, references_, estimates_),
                static_cast<double>(hits_) / static_cast<double>(references_ + estimates_ - hits_),
                static_cast<double>(larger_ - hits_) / static_cast<double>(references_)};
    }

private:
    std::size_t hits_ = 0, references_ = 0, estimates_ = 0, larger_ = 0;
};

}  // namespace

PitchTrack::PitchTrack(std::span<const TunedNote> notes) {
    std::map<Seconds, std::vector<std::pair<double, int>>> events;  // a pitch, and how many more notes have it
    for (const TunedNote& note : notes) {
        if (note.offset <= note.onset) continue;
        events[note.onset].emplace_back(note.exact_pitch(), 1);
        events[note.offset].emplace_back(note.exact_pitch(), -1);
    }
    std::map<double, int> sounding;
    for (const auto& [time, steps] : events) {
        for (const auto& [pitch, step] : steps) {
            sounding[pitch] += step;
            if (sounding[pitch] == 0) sounding.erase(pitch);
        }
        PitchFrame& change = changes_.emplace_back(PitchFrame{time - rounding});
        for (const auto& held : sounding) change.pitches.push_back(held.first);
    }
}

PitchTrack::PitchTrack(std::span<const PitchFrame> frames) : changes_(frames.begin(), frames.end()) {
    if (frames.empty()) return;
    changes_.front().time -= rounding;
    for (int i = 1; i < count(frames); ++i) changes_[i].time = frames[i - 1].time / 2 + frames[i].time / 2;
    changes_.push_back({frames.back().time + rounding});
}

PitchTrack::PitchTrack(const Table& probabilities) : PitchTrack(likely_frames(probabilities)) {}

std::span<const double> PitchTrack::at(Seconds time) const {
    const auto next = std::ranges::lower_bound(changes_, time, {}, &PitchFrame::time);
    return next == changes_.begin() ? std::span<const double>() : std::prev(next)->pitches;
}

FrameScores score_frames(std::span<const Note> reference, std::span<const Note> estimate) {
    return score_tracks(PitchTrack(in_tune(reference)), PitchTrack(in_tune(estimate)));
}

FrameScores score_tracks(const PitchTrack& truth, const PitchTrack& estimate) {
    FrameTally tally;
    for (int row = 0; row < rows_until(std::max(truth.end(), estimate.end())); ++row)
        tally.add(truth.at(time_of_row(row)), estimate.at(time_of_row(row)));
    return tally.scores();
}

FrameScores score_tracks(std::span<const PitchFrame> truth, const PitchTrack& estimate) {
    FrameTally tally;
    for (const PitchFrame& frame : truth) tally.add(frame.pitches, estimate.at(frame.time));
    return tally.scores();
}

double average_precision(const PitchTrack& truth, const Table& probabilities) {
    std::vector<float> of_true;
    std::vector<float> of_all;
    for (int row = 0; row < std::max(rows_until(truth.end()), probabilities.rows()); ++row) {
        std::bitset<128> sounding;
        for (const double pitch : truth.at(time_of_row(row))) sounding.set(nearest(pitch));
        for (int key = 0; key < piano_keys; ++key) {
            of_all.push_back(row < probabilities.rows() ? probabilities[row][key] : 0);
            if (sounding[lowest_piano_key + key]) of_true.push_back(of_all.back());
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
