#pragma once

// One Fourier transform of a whole sound, for filtering it.

#include <complex>
#include <vector>

#include "synthesis/sound.h"

namespace earscore {

using SoundSpectrum = std::vector<std::complex<float>>;

/// Of the sound padded with silence to `size` samples, which must be even.
SoundSpectrum spectrum_of(Sound sound, int size);

/// The start of a spectrum's sound, with the length and loudness of `like`.
Sound sound_of(const SoundSpectrum& bins, const Sound& like);

}  // namespace earscore
