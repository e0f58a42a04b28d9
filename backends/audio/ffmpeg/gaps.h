#pragma once

// Finds where sound is missing, from a damaged stretch or a recorder that fell behind, so that the rest keeps its time.

#include <cstdint>
#include <deque>

#include "audio/ffmpeg/library.h"
#include "earscore/performance.h"

namespace earscore {

/// By a container's time stamps.
class StampGaps {
public:
    /// For a frame that is due at one time, when so much has been heard.
    Seconds gap_before(Seconds due, Seconds heard);
    /// Some sound was lost before the next frame, so that even a slight delay is no jitter.
    void note_loss() { follows_a_loss_ = true; }

private:
    Seconds origin_ = 0;
    bool follows_a_loss_ = false;
};

/// Whether it is MP3, AAC or AC-3 with no container. Such a file is frames end to end, and has no time stamps.
bool is_bare(const AVInputFormat& format);

/// In a bare stream, by the bit rate: the bytes between two frames that can be decoded stand for so many lost frames.
class ByteGaps {
public:
    explicit ByteGaps(AVIOContext& file) : file_(file) {}

    /// Whether a packet begins with a frame. Any junk after that is cut off.
    static bool trim_to_frame(AVPacket& packet);

    /// For a packet that has been decoded to a frame of this length.
    Seconds gap_before(const AVPacket& packet, Seconds length);
    /// Whether frames are lost after the last one.
    bool ends_in_damage() const;
    /// Whether the bit rate varied before a gap, so that its length is only near the truth.
    bool has_estimated() const { return has_estimated_; }

private:
    int frames_lost_before(std::int64_t place) const;
    bool has_a_tag_at(std::int64_t place) const;

    AVIOContext& file_;
    std::int64_t end_ = 0;   // of the last frame
    std::deque<int> sizes_;  // of the last frames
    bool has_estimated_ = false;
};

}  // namespace earscore
