#pragma once

// What a recording tells the aligner: by the hearing network, or by its spectra alone.

#include "alignment/evidence.h"
#include "hearing/activations.h"
#include "hearing/filter_bank.h"

namespace earscore {

using Keys = std::array<float, piano_keys>;

/// Notes each peak of each key's strength over time.
class AttackFinder {
public:
    /// Peaks below `least` are passed over. They come `lag` frames after the attacks.
    AttackFinder(Evidence& evidence, float least, double lag);

    /// Takes the next frame's strength of each key.
    void push(std::span<const float> next);

private:
    std::array<std::vector<Attack>, 128>& attacks_;
    float least_;
    double frame_;
    Keys previous_{}, current_{};
};

/// Profiles from sound, with no network: the partials that stand out from their surroundings, and those that rise.
class SpectrumReader {
public:
    explicit SpectrumReader(Profiles& profiles, AttackFinder* attacks = nullptr);

    void push(std::span<const float> samples);
    double tuning() const { return bank_.tuning(); }

private:
    FilterBank bank_;
    Profiles& profiles_;
    AttackFinder* attacks_;
};

}  // namespace earscore
