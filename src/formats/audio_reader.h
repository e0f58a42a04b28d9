#pragma once

#include <filesystem>
#include <functional>
#include <span>
#include <vector>

namespace earscore {

/// Takes a block of mono samples, and the share of the file that has been read (0 if its length is unknown).
using AudioSink = std::function<void(std::span<const float> samples, double share)>;

struct AudioReport {
    bool damaged = false;  ///< some of the file could not be decoded
};

inline constexpr const char* damage_remark = "some of the sound is damaged or cut off; the rest was heard";

/// Decodes the sound of any audio or video file that FFmpeg knows, block by block, at `rate` samples a second.
/// Opens that file alone: playlists and other references are refused. Throws `Error` if there is no sound in it.
/// "-" is standard input, which is decoded as it arrives. With a `raw_rate`, the input is bare 16-bit mono samples.
AudioReport read_audio(const std::filesystem::path& path, int rate, const AudioSink& sink, int raw_rate = 0);

/// All of it at once.
std::vector<float> read_audio(const std::filesystem::path& path, int rate);

/// The same, in the audio module. If the `report` says damaged already, a WAV file is read to its end, whatever its
/// header says.
extern "C" void earscore_decode_audio(const std::filesystem::path& path, int rate, const AudioSink& sink, int raw_rate,
                                      AudioReport& report);

}  // namespace earscore
