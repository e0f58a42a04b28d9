#include "augmentation/sound_spectrum.h"

#include "augmentation/fft.h"
#include "numeric/indices.h"

namespace earscore {

SoundSpectrum spectrum_of(Sound sound, int size) {
    sound.resize(size);
    SoundSpectrum bins(size / 2 + 1);
    RealFft(size, RealFft::to_spectrum).forward(sound, bins);
    return bins;
}

Sound sound_of(const SoundSpectrum& bins, const Sound& like) {
    Sound sound(2 * (bins.size() - 1));
    RealFft(count(sound), RealFft::to_samples).inverse(bins, sound);
    Sound scaled(like.size());
    mix_in(scaled, std::span(sound).first(like.size()), rms(like));
    return scaled;
}

}  // namespace earscore
