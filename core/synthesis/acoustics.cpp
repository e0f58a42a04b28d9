#include "synthesis/acoustics.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <numeric>

#include "hearing/fft.h"
#include "hearing/filter_bank.h"
#include "numeric/rounding.h"

namespace earscore {
namespace {

using Spectrum = std::vector<std::complex<float>>;

Spectrum spectrum_of(Sound sound, int size) {
    sound.resize(size);
    Spectrum bins(size / 2 + 1);
    RealFft(size, RealFft::to_spectrum).forward(sound, bins);
    return bins;
}

/// The start of a spectrum's sound, with the length and loudness of `like`.
Sound sound_of(const Spectrum& bins, const Sound& like) {
    Sound sound(2 * (bins.size() - 1));
    RealFft(count(sound), RealFft::to_samples).inverse(bins, sound);
    Sound scaled(like.size());
    mix_in(scaled, std::span(sound).first(like.size()), rms(like));
    return scaled;
}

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

double rms(std::span<const float> sound) {
    return std::sqrt(std::transform_reduce(sound.begin(), sound.end(), sound.begin(), 0.0) / count(sound));
}

void mix_in(Sound& sound, std::span<const float> extra, double level) {
    const auto gain = static_cast<float>(level / std::max(rms(extra), 1e-12));
    for (int i = 0; i < std::min(count(sound), count(extra)); ++i) sound[i] += gain * extra[i];
}

Sound convolve(const Sound& sound, const Sound& response) {
    const int size = kiss_fftr_next_fast_size_real(count(sound) + count(response));
    Spectrum bins = spectrum_of(sound, size);
    std::ranges::transform(bins, spectrum_of(response, size), bins.begin(), std::multiplies{});
    return sound_of(bins, sound);
}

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

Sound at_another_distance(Sound response, Random& random) {
    constexpr int direct = hearing_rate / 250;
    response.resize(std::min(count(response), 2 * hearing_rate));
    const auto gain = static_cast<float>(random.log_uniform(0.25, 1.3));
    for (int i = direct; i < count(response); ++i) response[i] *= gain;
    return response;
}

Sound record(const Sound& sound, const Sound& room, Random& random) {
    const int size = kiss_fftr_next_fast_size_real(count(sound) + count(room) + hearing_rate / 8);
    std::vector<double> gains = draw_response(random);
    for (double& gain : gains) gain = std::pow(10, gain / 20);
    Spectrum bins = spectrum_of(sound, size);
    if (room.size() > 1) std::ranges::transform(bins, spectrum_of(room, size), bins.begin(), std::multiplies{});
    for (int bin = 0; bin < count(bins); ++bin) {
        const double step = 16 * std::log2(std::max(1.0F, static_cast<float>(1.0 * bin * hearing_rate / size / 16)));
        const int below = static_cast<int>(step);
        bins[bin] *= static_cast<float>(std::lerp(gains[below], gains[below + 1], step - below));
    }
    return sound_of(bins, sound);
}

void encode_lossily(Sound& sound, Random& random) {
    const int size = random.pick(std::array{320, 640, 800});
    const auto coarseness = static_cast<float>(random.log_uniform(0.1, 1));
    RealFft analysis(size, RealFft::to_spectrum);
    RealFft synthesis(size, RealFft::to_samples);
    Sound window(size);
    for (int i = 0; i < size; ++i) window[i] = static_cast<float>(std::sin(std::numbers::pi * (i + 0.5) / size));
    Sound coded(sound.size());
    Sound block(size);
    Spectrum bins(size / 2 + 1);
    for (int start = 0; start + size <= count(sound); start += size / 2) {
        for (int i = 0; i < size; ++i) block[i] = sound[start + i] * window[i];
        analysis.forward(block, bins);
        for (int first = 0, width = 6; first < count(bins); first += width, width += width / 5) {
            const auto band = std::span(bins).subspan(first, std::min(width, count(bins) - first));
            float power = 1e-20F;
            for (const auto bin : band) power += std::norm(bin) / static_cast<float>(width);
            const float step = coarseness * std::sqrt(power);
            for (auto& bin : band) bin = {step * std::rint(bin.real() / step), step * std::rint(bin.imag() / step)};
        }
        synthesis.inverse(bins, block);
        for (int i = 0; i < size; ++i) coded[start + i] += block[i] * window[i] / static_cast<float>(size);
    }
    std::copy(coded.begin(), coded.end() - size, sound.begin());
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

void compress_or_clip(Sound& sound, Random& random) {
    const double level = std::max(rms(sound), 1e-9);
    if (random.chance(0.4)) {
        const auto ceiling = static_cast<float>(level * random.uniform(2, 6));
        for (float& value : sound) value = std::clamp(value, -ceiling, ceiling);
        return;
    }
    const double recovery = 1 / (random.log_uniform(0.1, 1.5) * hearing_rate);
    double follower = level;
    for (float& value : sound) {
        follower =
            std::lerp(follower, std::abs(static_cast<double>(value)), std::abs(value) > follower ? 0.01 : recovery);
        value *= static_cast<float>(std::sqrt(2 * level / (follower + 0.1 * level)));
    }
}

}  // namespace earscore
