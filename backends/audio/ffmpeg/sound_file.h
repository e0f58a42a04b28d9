#pragma once

#include <optional>

#include "audio/audio_reader.h"
#include "audio/ffmpeg/library.h"

namespace earscore {

/// An open audio or video file, from which one track can be decoded, once. Its faults are thrown as `Error`.
class SoundFile {
public:
    /// See `read_audio`. With `to_the_end`, a WAV file is read past the length in its header.
    SoundFile(const std::filesystem::path& path, int raw_rate, bool to_the_end);

    /// The indices of its tracks of sound, with the one that a player would choose first.
    std::vector<int> tracks() const;
    bool can_be_read_again() const { return file_->seekable != 0; }

    /// Goes on while the sink returns true.
    AudioReport decode(int track, int rate, const std::function<bool(std::span<const float>, double share)>& sink);

private:
    /// The time that a player shows at a stream's time stamp.
    std::optional<Seconds> shown_time(const AVStream& stream, std::int64_t stamp) const;
    /// Returns false at the end.
    bool read(AVPacket& packet, AudioReport& report);

    Owned<AVIOContext, avio_closep> file_;
    Owned<AVFormatContext, avformat_close_input> container_;
};

}  // namespace earscore
