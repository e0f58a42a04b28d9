#pragma once

#include <filesystem>
#include <functional>
#include <limits>
#include <span>
#include <string>
#include <vector>

#include "earscore/performance.h"

namespace earscore {

/// Takes a block of mono samples, and the share of the file that has been read (0 if its length is unknown).
using AudioSink = std::function<void(std::span<const float> samples, double share)>;

struct AudioOptions {
    int raw_rate = 0;  ///< if not 0, the input is bare 16-bit mono samples, so many a second
    Seconds until = std::numeric_limits<Seconds>::infinity();  ///< reading stops with the block that reaches this time
};

struct AudioReport {
    bool damaged = false;              ///< some of the file could not be decoded
    bool has_estimated_times = false;  ///< nothing in the file says just how long a damaged stretch was
    bool clipped = false;

    /// What the user should be told.
    std::vector<std::string> remarks() const;
};

inline constexpr const char* damage_remark = "some of the sound is damaged or cut off; the rest was heard";

/// Decodes the sound of any audio or video file that FFmpeg knows, block by block, at `rate` samples a second.
/// Opens that file alone: playlists and other references are refused. Throws `Error` if there is no sound in it.
/// "-" is standard input, which is decoded as it arrives. Of several tracks, a file's first with sound is read.
AudioReport read_audio(const std::filesystem::path& path, int rate, const AudioSink& sink,
                       const AudioOptions& options = {});

/// All of it at once.
std::vector<float> read_audio(const std::filesystem::path& path, int rate);

/// The same, in the audio module. If the `report` says damaged already, a WAV file is read to its end, whatever its
/// header says.
extern "C" void earscore_decode_audio(const std::filesystem::path& path, int rate, const AudioSink& sink,
                                      const AudioOptions& options, AudioReport& report);

}  // namespace earscore
