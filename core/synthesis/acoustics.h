#pragma once

// What happens to sound between the instrument and the file. All audio here is at the hearing rate.

#include <span>
#include <vector>

#include "numeric/random.h"

namespace earscore {

using Sound = std::vector<float>;

double rms(std::span<const float> sound);

/// As long as `sound`, and as loud.
Sound convolve(const Sound& sound, const Sound& response);

/// A decaying burst of noise, whose treble dies first.
Sound synthetic_room(Random& random);

/// A room's response with another balance of direct and reflected sound.
Sound at_another_distance(Sound response, Random& random);

/// The sound in a room, coloured as a soundboard and a microphone would: broad tilts, narrow resonances, missing bass
/// or treble.
Sound record(const Sound& sound, const Sound& room, Random& random);

/// What MP3, AAC and Opus have in common: each band of each short block is rounded to a share of its own level.
void encode_lossily(Sound& sound, Random& random);

/// Hiss, rumble or mains hum, with an RMS of 1.
Sound coloured_noise(int samples, Random& random);

/// A phone's automatic gain, or an overdriven input.
void compress_or_clip(Sound& sound, Random& random);

/// Adds `extra`, scaled to the given RMS.
void mix_in(Sound& sound, std::span<const float> extra, double level);

}  // namespace earscore
