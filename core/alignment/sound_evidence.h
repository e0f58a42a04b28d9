#pragma once

// What a recording tells the aligner: by the hearing network, or by its spectra alone.

#include <numeric>

#include "alignment/evidence.h"
#include "hearing/activations.h"
#include "hearing/filter_bank.h"

namespace earscore {

using Keys = std::array<float, piano_keys>;

/// Notes each peak of each key's strength over time.
class AttackFinder {
public:
    /// The peaks come `lag` frames after the attacks.
    AttackFinder(Evidence& evidence, float least, double lag)
        : attacks_(evidence.attacks), least_(least), frame_(-1 - lag) {}

    void push(std::span<const float> next) {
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

private:
    std::array<std::vector<Attack>, 128>& attacks_;
    float least_;
    double frame_;
    Keys previous_{}, current_{};
};

/// Profiles from sound, with no network: the partials that stand out from their surroundings, and those that rise.
class SpectrumReader {
public:
    explicit SpectrumReader(Profiles& profiles, AttackFinder* attacks = nullptr)
        : profiles_(profiles), attacks_(attacks) {}

    void push(std::span<const float> samples) {
        Spectrogram frames;
        bank_.push(samples, frames);
        for (int frame = 0; frame < frames.features.rows(); ++frame) {
            const Keys partials = prominent(frames.spectrum(frame));
            const Keys rises = by_key(frames.rise(frame));
            Keys attacks{};
            for (int key = 0; key < piano_keys; ++key) {
                attacks[key] = std::min(1.0F, 2.5F * std::max(0.0F, rises[key] - 0.04F) * std::sqrt(partials[key]));
            }
            profiles_.append(attacks, partials);
            if (attacks_) attacks_->push(with_overtones(attacks));
        }
    }

    double tuning() const { return bank_.tuning(); }

private:
    static Keys by_key(const Spectrogram::Bands& bands) {
        Keys keys{};
        for (int key = 0; key < piano_keys; ++key)
            keys[key] = std::ranges::max(std::span(bands).subspan(3 * (key + 1), 3));
        return keys;
    }

    static Keys prominent(const Spectrogram::Bands& bands) {
        Keys keys = by_key(bands);
        for (int key = 0; key < piano_keys; ++key) {
            const auto around = std::span(bands).subspan(std::max(0, 3 * key - 9), 27);
            keys[key] =
                std::clamp(3 * (keys[key] - std::reduce(around.begin(), around.end()) / 27 - 0.04F), 0.0F, 1.0F);
        }
        return keys;
    }

    static Keys with_overtones(const Keys& partials) {
        Keys notes{};
        for (int key = 0; key < piano_keys; ++key) {
            for (const auto& [interval, weight] : {std::pair(0, 0.5F), {12, 0.3F}, {19, 0.2F}, {24, 0.15F}, {28, 0.1F}})
                notes[key] += key + interval < piano_keys ? weight * partials[key + interval] : 0;
        }
        return notes;
    }

    FilterBank bank_;
    Profiles& profiles_;
    AttackFinder* attacks_;
};

}  // namespace earscore
