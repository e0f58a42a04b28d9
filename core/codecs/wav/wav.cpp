#include "wav/wav.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "earscore/error.h"

namespace earscore {

std::string wav_header(std::size_t size, int rate, int channels, bool floats) {
    if (size > std::numeric_limits<std::uint32_t>::max() - 36) throw Error("the sound is too long for a WAV file");
    const auto number = [](std::size_t value, std::size_t bytes) {
        return std::string(reinterpret_cast<const char*>(&value), bytes);
    };
    const std::size_t frame = static_cast<std::size_t>(floats ? 4 : 2) * channels;
    return "RIFF" + number(size + 36, 4) + "WAVEfmt " + number(16, 4) + number(floats ? 3 : 1, 2) +
           number(channels, 2) + number(rate, 4) + number(rate * frame, 4) + number(frame, 2) +
           number(floats ? 32 : 16, 2) + "data" + number(size, 4);
}

std::string to_wav(std::span<const std::int16_t> samples, int rate, int channels) {
    return wav_header(samples.size_bytes(), rate, channels)
        .append(reinterpret_cast<const char*>(samples.data()), samples.size_bytes());
}

std::int16_t to_16_bits(float sample) {
    return static_cast<std::int16_t>(std::lrint(32767 * std::clamp(sample, -1.0F, 1.0F)));
}

}  // namespace earscore
