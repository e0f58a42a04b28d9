#include "audio/ffmpeg/gaps.h"

#include <algorithm>
#include <numeric>
#include <string_view>
#include <utility>

#include "numeric/indices.h"
#include "numeric/rounding.h"

namespace earscore {

Seconds StampGaps::gap_before(Seconds due, Seconds heard) {
    constexpr Seconds jitter = 0.15;          // of the stamps that browsers write
    constexpr Seconds shortest_frame = 0.01;  // of the codecs that lose whole frames
    constexpr Seconds longest = 60;
    const Seconds gap = due - origin_ - heard;
    if (gap > (std::exchange(follows_a_loss_, false) ? shortest_frame : jitter) && gap < longest) return gap;
    if (gap < -1 || gap > jitter) origin_ += gap;  // the clock starts anew, as where files were joined
    return 0;
}

bool is_bare(const AVInputFormat& format) {
    const std::string_view name = format.name;
    return name == "mp3" || name == "aac" || name == "ac3" || name == "eac3";
}

bool ByteGaps::trim_to_frame(AVPacket& packet) {
    const auto is_ac3_at = [&](int place) {
        return place + 2 <= packet.size && packet.data[place] == 0x0B && packet.data[place + 1] == 0x77;
    };
    if (packet.size < 2) return false;
    if (packet.data[0] == 0x77 && packet.data[1] == 0x0B) return true;  // AC-3 with its bytes swapped
    if (!is_ac3_at(0)) return packet.data[0] == 0xFF && packet.data[1] >= 0xE0;
    std::uint8_t version = 0;
    std::uint16_t size = 0;
    if (av_ac3_parse_header(packet.data, packet.size, &version, &size) < 0) return false;
    if (size < packet.size && !is_ac3_at(size)) av_shrink_packet(&packet, size);  // E-AC-3 may add a second frame
    return true;
}

Seconds ByteGaps::gap_before(const AVPacket& packet, Seconds length) {
    constexpr int frames_for_the_rate = 256;
    constexpr int padding = 2;  // bytes by which the frames of a constant rate differ
    const int lost = frames_lost_before(packet.pos);
    has_estimated_ |= lost > 0 && std::ranges::max(sizes_) > std::ranges::min(sizes_) + padding;
    end_ = packet.pos + packet.size;
    sizes_.push_back(packet.size);
    if (count(sizes_) > frames_for_the_rate) sizes_.pop_front();
    return lost * length;
}

bool ByteGaps::ends_in_damage() const { return frames_lost_before(avio_size(&file_)) > 1; }

int ByteGaps::frames_lost_before(std::int64_t place) const {
    if (sizes_.empty() || place <= end_ || has_a_tag_at(end_)) return 0;
    const double frame_size = std::reduce(sizes_.begin(), sizes_.end(), 0.0) / count(sizes_);
    return nearest(std::min(1e9, static_cast<double>(place - end_) / frame_size));
}

/// Tags follow the sound, and so lie between files that were joined. With a picture, one is as large as a long gap.
bool ByteGaps::has_a_tag_at(std::int64_t place) const {
    const std::int64_t before = avio_tell(&file_);
    std::array<char, 3> name{};
    if (avio_seek(&file_, place, SEEK_SET) < 0) return false;
    avio_read(&file_, reinterpret_cast<unsigned char*>(name.data()), name.size());
    avio_seek(&file_, before, SEEK_SET);
    const std::string_view start(name.data(), name.size());
    return start == "ID3" || start == "TAG" || start == "APE" || start == "LYR";
}

}  // namespace earscore
