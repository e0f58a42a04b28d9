#pragma once

#include <cstdint>
#include <span>
#include <string>

namespace earscore {

/// 16-bit samples, with the channels interleaved.
std::string to_wav(std::span<const std::int16_t> samples, int rate, int channels);

/// The 44 bytes before `size` bytes of such samples, or of 32-bit floats. Throws `Error` if WAV cannot hold so many.
std::string wav_header(std::size_t size, int rate, int channels, bool floats = false);

/// Clipped to full scale.
std::int16_t to_16_bits(float sample);

}  // namespace earscore
