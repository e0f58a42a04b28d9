#pragma once

// The study's changes to a performance. Onsets are never moved.

#include <compare>
#include <cstdint>
#include <string>
#include <vector>

#include "earscore/performance.h"

namespace earscore {

struct Perturbation {
    int velocity = 0;         ///< the deviation of Gaussian noise
    bool by_chord = false;    ///< notes played together share one draw of it
    double length = 1;        ///< each length is multiplied by a draw from this up to 1
    int pitch = 0;            ///< the deviation of Gaussian noise, in semitones
    bool in_octaves = false;  ///< rounded to whole octaves

    /// "length-0.2", "velocity-8+pitch-12".
    std::string name() const;
    auto operator<=>(const Perturbation&) const = default;
};

/// Each feature alone, then each pair of plain velocity, length and pitch.
std::vector<Perturbation> study_perturbations();

/// The notes stay in their places in the list, so they may need sorting. Each feature has its own stream of draws,
/// so that its noise is the same alone and in a pair.
Performance perturbed(Performance performance, const Perturbation& perturbation, std::uint64_t seed);

}  // namespace earscore
