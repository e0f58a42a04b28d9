#pragma once

#include <filesystem>
#include <functional>
#include <span>

namespace earscore {

/// Takes a block of mono samples, and the share of the file that has been read (0 if its length is unknown).
using AudioSink = std::function<void(std::span<const float> samples, double share)>;

struct AudioReport {
    bool damaged = false;  ///< some of the file could not be decoded
};

/// Decodes the sound of any audio or video file that FFmpeg knows, block by block, at `rate` samples a second.
/// Opens that file alone: playlists and other references are refused. Throws `Error` if there is no sound in it.
AudioReport read_audio(const std::filesystem::path& path, int rate, const AudioSink& sink);

/// The same, in the audio module.
extern "C" void earscore_decode_audio(const std::filesystem::path& path, int rate, const AudioSink& sink,
                                      AudioReport& report);

}  // namespace earscore
