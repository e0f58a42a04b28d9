#include "simulation/sound_effects.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <numbers>

#include "augmentation/fft.h"
#include "augmentation/sound_spectrum.h"
#include "earscore/hearing.h"
#include "numeric/indices.h"

namespace earscore {

Sound convolve(const Sound& sound, const Sound& response) {
    const int size = kiss_fftr_next_fast_size_real(count(sound) + count(response));
    SoundSpectrum bins = spectrum_of(sound, size);
    std::ranges::transform(bins, spectrum_of(response, size), bins.begin(), std::multiplies{});
    return sound_of(bins, sound);
}

Sound at_another_distance(Sound response, Random& random) {
    constexpr int direct = hearing_rate / 250;
    response.resize(std::min(count(response), 2 * hearing_rate));
    const auto gain = static_cast<float>(random.log_uniform(0.25, 1.3));
    for (int i = direct; i < count(response); ++i) response[i] *= gain;
    return response;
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
    SoundSpectrum bins(size / 2 + 1);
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
