#pragma once

// What only synthetic recordings are put through, since real ones have had their own share of it.

#include "numeric/random.h"
#include "synthesis/sound.h"

namespace earscore {

/// As long as `sound`, and as loud.
Sound convolve(const Sound& sound, const Sound& response);

/// A room's response with another balance of direct and reflected sound.
Sound at_another_distance(Sound response, Random& random);

/// What MP3, AAC and Opus have in common: each band of each short block is rounded to a share of its own level.
void encode_lossily(Sound& sound, Random& random);

/// A phone's automatic gain, or an overdriven input.
void compress_or_clip(Sound& sound, Random& random);

}  // namespace earscore
