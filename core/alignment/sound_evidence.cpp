#include "alignment/sound_evidence.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace earscore {
namespace {

// Differences between bands' levels, as the filter bank gives them, become strengths from 0 to 1.
constexpr float least_rise = 0.04F;
constexpr float rise_gain = 2.5F;
constexpr float least_prominence = 0.04F;
constexpr float prominence_gain = 3;
constexpr int surrounding_bands = 27;

/// Semitones above a note, and how much a partial there speaks for it.
constexpr std::array<std::pair<int, float>, 5> overtone_weights{
    {{0, 0.5F}, {12, 0.3F}, {19, 0.2F}, {24, 0.15F}, {28, 0.1F}}};

Keys by_key(const Spectrogram::Bands& bands) {
    Keys keys{};
    for (int key = 0; key < piano_keys; ++key) keys[key] = std::ranges::max(std::span(bands).subspan(3 * (key + 1), 3));
    return keys;
}

Keys prominent(const Spectrogram::Bands& bands) {
    Keys keys = by_key(bands);
    for (int key = 0; key < piano_keys; ++key) {
        const auto around = std::span(bands).subspan(std::max(0, 3 * key - 9), surrounding_bands);
        const float mean = std::reduce(around.begin(), around.end()) / surrounding_bands;
        keys[key] = std::clamp(prominence_gain * (keys[key] - mean - least_prominence), 0.0F, 1.0F);
    }
    return keys;
}

Keys with_overtones(const Keys& partials) {
    Keys notes{};
    for (int key = 0; key < piano_keys; ++key) {
        for (const auto& [interval, weight] : overtone_weights)
            notes[key] += key + interval < piano_keys ? weight * partials[key + interval] : 0;
    }
    return notes;
}

}  // namespace

AttackFinder::AttackFinder(Evidence& evidence, float least, double lag)
    : attacks_(evidence.attacks), least_(least), frame_(-1 - lag) {}

void AttackFinder::push(std::span<const float> next) {
    for (int key = 0; key < piano_keys; ++key) {
        const float at = current_[key];
        if (at < least_ || at <= previous_[key] || at < next[key]) continue;
        const Seconds time = frame_time(frame_ + peak_shift(previous_[key], at, next[key]));
        attacks_.at(lowest_piano_key + key).push_back({std::max(0.0, time), std::min(1.0F, at)});
    }
    previous_ = current_;
    std::ranges::copy(next, current_.begin());
    ++frame_;
}

SpectrumReader::SpectrumReader(Profiles& profiles, AttackFinder* attacks) : profiles_(profiles), attacks_(attacks) {}

void SpectrumReader::push(std::span<const float> samples) {
    Spectrogram frames;
    bank_.push(samples, frames);
    for (int frame = 0; frame < frames.features.rows(); ++frame) {
        const Keys partials = prominent(frames.spectrum(frame));
        const Keys rises = by_key(frames.rise(frame));
        Keys attacks{};
        for (int key = 0; key < piano_keys; ++key)
            attacks[key] =
                std::min(1.0F, rise_gain * std::max(0.0F, rises[key] - least_rise) * std::sqrt(partials[key]));
        profiles_.append(attacks, partials);
        if (attacks_) attacks_->push(with_overtones(attacks));
    }
}

}  // namespace earscore
