#pragma once

// Sounds that are not notes. Each is `samples` long at the hearing rate, and of any loudness.

#include "synthesis/sampler.h"
#include "synthesis/sound.h"

namespace earscore {

/// The knock of keys and the thud of the pedal, which sampled notes lack.
Sound action_noise(const Performance& performance, int samples, Random& random);

/// A few drums of a kit, on a steady pulse.
Sound drumming(const Instrument& kit, int samples, Random& random);

/// Syllables whose pitch and formants never stand still.
Sound talking(int samples, Random& random);

/// The clicks of a worn record or, when dense, applause.
Sound crackle(int samples, Random& random);

}  // namespace earscore
