#include "hearing/one_line.h"

#include <cmath>
#include <numeric>

#include "numeric/indices.h"

namespace earscore {
namespace {

constexpr int reach = 480;  // samples on either side of a frame: two periods of the lowest notes that are bent
constexpr double least_periodicity = 0.7;
constexpr double widest_bend = 2;  // semitones, as General MIDI's pitch wheel

double period_of(double pitch) { return hearing_rate / (440 * std::exp2((pitch - 69) / 12)); }

/// The normalised autocorrelation of the sound's middle.
double likeness(std::span<const float> sound, int lag) {
    const int length = std::min(count(sound) - lag, std::max(reach, 2 * lag));
    const auto a = sound.subspan((count(sound) - lag - length) / 2, length);
    const auto b = sound.subspan((count(sound) - lag - length) / 2 + lag, length);
    const auto dot = [](auto x, auto y) { return std::transform_reduce(x.begin(), x.end(), y.begin(), 0.0F); };
    return 2 * dot(a, b) / (dot(a, a) + dot(b, b) + 1e-20);
}

/// The pitch within `widest_bend` of `key` at which the sound repeats, if it does.
std::optional<double> exact_pitch(std::span<const float> sound, int key) {
    // A high note's period is a few samples, so several are measured at once.
    const int periods = std::clamp(static_cast<int>(60 / period_of(key)), 1, 3);
    const int shortest = std::max(1, static_cast<int>(periods * period_of(key + widest_bend)) - 1);
    std::vector<double> scores;
    for (int lag = shortest; lag < std::min<double>(periods * period_of(key - widest_bend) + 2, reach); ++lag)
        scores.push_back(likeness(sound, lag));
    const int best = argmax(scores);
    if (best == 0 || best + 1 >= count(scores) || scores[best] < least_periodicity) return std::nullopt;
    const double shift =
        (scores[best + 1] - scores[best - 1]) / (4 * scores[best] - 2 * (scores[best - 1] + scores[best + 1]));
    return key + 12 * std::log2(periods * period_of(key) / (shortest + best + shift));
}

}  // namespace

void keep_one_line(std::vector<Note>& notes) {
    const auto weight = [](const Note& note) { return note.confidence * std::min(0.5, note.offset - note.onset); };
    std::vector<Note> line;
    for (const Note& note : notes) {
        if (!line.empty()) {
            Note& before = line.back();
            const bool together = note.onset - before.onset < 0.05;
            const bool is_echo = note.offset < before.offset && note.confidence < 0.8 * before.confidence;
            if ((together && weight(note) <= weight(before)) || (!together && is_echo)) continue;
            before.offset = std::min(before.offset, note.onset);
            if (together) line.pop_back();
        }
        line.push_back(note);
    }
    notes = line;
}

void PitchFollower::push(std::span<const float> samples) {
    samples_.insert(samples_.end(), samples.begin(), samples.end());
}

void PitchFollower::follow(const HeardFrame& frame) {
    const std::int64_t start = std::llround(frame.time * hearing_rate) - reach;
    const auto stale = std::clamp<std::int64_t>(start - first_sample_, 0, std::ssize(samples_));
    samples_.erase(samples_.begin(), samples_.begin() + stale);
    first_sample_ += stale;
    const int key = argmax(frame.sounding);
    if (start < 0 || count(samples_) < 2 * reach || frame.sounding[key] < 0.25F) return;
    std::vector<float> sound(samples_.begin(), samples_.begin() + 2 * reach);
    const float mean = std::reduce(sound.begin(), sound.end()) / (2 * reach);
    for (float& sample : sound) sample -= mean;
    if (const auto pitch = exact_pitch(sound, lowest_piano_key + key)) points_.push_back({frame.time, *pitch});
}

std::vector<Bend> PitchFollower::bends(const std::vector<Note>& notes) const {
    std::vector<Bend> bends;
    for (const Note& note : notes) {
        const std::size_t before = bends.size();
        for (auto point = std::ranges::upper_bound(points_, note.onset + 0.002, {}, &Point::time);
             point != points_.end() && point->time < note.offset - 0.002; ++point) {
            if (const double semitones = point->pitch - note.pitch; std::abs(semitones) < widest_bend)
                bends.push_back({bends.size() == before ? note.onset : point->time, std::round(100 * semitones)});
        }
        if (bends.size() > before) bends.push_back({note.offset, 0});
    }
    return bends;
}

}  // namespace earscore
