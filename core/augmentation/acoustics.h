#pragma once

// What happens to sound between the instrument and the microphone's cable.

#include "numeric/random.h"
#include "synthesis/sound.h"

namespace earscore {

/// A decaying burst of noise, whose treble dies first.
Sound synthetic_room(Random& random);

/// The sound in a room, coloured as a soundboard and a microphone would: broad tilts, narrow resonances, missing bass
/// or treble.
Sound record(const Sound& sound, const Sound& room, Random& random);

/// Hiss, rumble or mains hum, with an RMS of 1.
Sound coloured_noise(int samples, Random& random);

}  // namespace earscore
