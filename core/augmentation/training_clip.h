#pragma once

// A few seconds of sound with exact labels, and the hearing network's training example that they make.

#include <limits>
#include <optional>
#include <span>
#include <vector>

#include "earscore/performance.h"
#include "numeric/random.h"
#include "numeric/table.h"
#include "synthesis/sound.h"

namespace earscore {

/// Played before the example starts, so that it opens with notes and room ringing.
inline constexpr int lead_in_frames = 60;
inline constexpr float unknown_target = std::numeric_limits<float>::quiet_NaN();

struct HearingExample {
    Table features;  ///< as in `Spectrogram`
    Table targets;   ///< as in hearing/activations.h; what is not known is `unknown_target`
};

/// A recording in the making, with what is played in it.
struct TrainingClip {
    /// Silent, and long enough for an example of so many frames.
    explicit TrainingClip(int frames);
    Seconds length() const;

    Sound audio;
    std::vector<Performance> parts;
    std::optional<Seconds> opening;  ///< if the music begins within the clip
};

/// Coloured noise, and at times a stretch of one of the `ambience`, which must all be longer than the clip.
void add_noise(TrainingClip& clip, std::span<const Sound> ambience, Random& random);

HearingExample example_from(const TrainingClip& clip, int frames, Random& random);

}  // namespace earscore
