#pragma once

// The hearing network's training examples from real recordings, each one new.

#include <cstdint>
#include <span>
#include <utility>

#include "augmentation/training_clip.h"

namespace earscore {

struct LabelledRecording {
    Sound audio;
    Performance performance;     ///< a velocity of 0 is not known
    bool knows_releases = true;  ///< if not, its offsets are where the sound ends, and its pedal is unknown
    double loudness = rms(audio);
};

/// A passage of one or two of the `recordings`, moved in pitch and coloured. There must be one at least, and each must
/// have notes. See `add_noise` for `ambience`, which may be empty. With it comes whether its releases are known.
std::pair<TrainingClip, bool> recorded_clip(std::span<const LabelledRecording> recordings,
                                            std::span<const Sound> ambience, int frames, Random& random);

HearingExample recorded_example(std::span<const LabelledRecording> recordings, std::span<const Sound> ambience,
                                std::uint64_t seed, int frames);

}  // namespace earscore
