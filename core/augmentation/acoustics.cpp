#include "augmentation/acoustics.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numbers>

#include "augmentation/fft.h"
#include "augmentation/sound_spectrum.h"
#include "earscore/hearing.h"
#include "numeric/rounding.h"

namespace earscore {
namespace {

/// Decibels at every sixteenth of an octave from 16 Hz.
std::vector<double> draw_response(Random& random) {
    constexpr int steps_per_octave = 16;
    const double broad = random.uniform(0, 6);
    const double narrow = random.uniform(0, 3.5);
    const double tilt = random.normal(1.5);
    const double low_cut = random.log_uniform(20, random.chance(0.3) ? 400 : 90);
    const double high_cut = random.chance(0.25) ? random.log_uniform(2500, 8000) : 20000;
    std::vector<double> octaves(11);
    for (double& gain : octaves) gain = random.normal(broad);
    std::vector<double> response;
    for (int step = 0; step <= 9 * steps_per_octave + 1; ++step) {
        const double octave = static_cast<double>(step) / steps_per_octave;
        const double hertz = 16 * std::exp2(octave);
        const int below = step / steps_per_octave;
        response.push_back(std::lerp(octaves[below], octaves[below + 1], octave - below) + random.normal(narrow) +
                           tilt * (std::max(octave, 2.0) - 5) -
                           10 * std::log10((1 + std::pow(low_cut / hertz, 4)) * (1 + std::pow(hertz / high_cut, 12))));
    }
    return response;
}

}  // namespace

Sound synthetic_room(Random& random) {
    const Seconds reverberation = random.log_uniform(0.2, 2.5);
    const int gap = nearest(random.uniform(0.002, 0.03) * hearing_rate);
    Sound tail(nearest(reverberation * 0.8 * hearing_rate));
    double filtered = 0;
    for (int i = gap; i < count(tail); ++i) {
        const double progress = i / (reverberation * hearing_rate);
        filtered = std::lerp(random.normal(1), filtered, std::min(0.9, 0.2 + 1.5 * progress));
        tail[i] = static_cast<float>(filtered * std::exp(-6.9 * progress));
    }
    Sound response(tail.size());
    mix_in(response, tail, random.log_uniform(0.15, 2.5) / std::sqrt(count(tail)));
    response[0] = 1;
    return response;
}

Sound record(const Sound& sound, const Sound& room, Random& random) {
    const int size = kiss_fftr_next_fast_size_real(count(sound) + count(room) + hearing_rate / 8);
    std::vector<double> gains = draw_response(random);
    for (double& gain : gains) gain = std::pow(10, gain / 20);
    SoundSpectrum bins = spectrum_of(sound, size);
    if (room.size() > 1) std::ranges::transform(bins, spectrum_of(room, size), bins.begin(), std::multiplies{});
    for (int bin = 0; bin < count(bins); ++bin) {
        const double step = 16 * std::log2(std::max(1.0F, static_cast<float>(1.0 * bin * hearing_rate / size / 16)));
        const int below = static_cast<int>(step);
        bins[bin] *= static_cast<float>(std::lerp(gains[below], gains[below + 1], step - below));
    }
    return sound_of(bins, sound);
}

Sound coloured_noise(int samples, Random& random) {
    const double memory = 1 - random.log_uniform(0.005, 1);
    Sound noise(samples);
    double filtered = 0;
    for (float& value : noise) value = static_cast<float>(filtered = memory * filtered + random.uniform(-1, 1));
    if (random.chance(0.1)) {
        const double mains = 2 * std::numbers::pi * (random.chance(0.5) ? 50 : 60) / hearing_rate;
        const double level = rms(noise) * random.log_uniform(0.3, 5);
        for (int i = 0; i < samples; ++i) {
            noise[i] += static_cast<float>(level * (std::sin(mains * i) + 0.4 * std::sin(2 * mains * i)));
        }
    }
    Sound scaled(samples);
    mix_in(scaled, noise, 1);
    return scaled;
}

}  // namespace earscore
