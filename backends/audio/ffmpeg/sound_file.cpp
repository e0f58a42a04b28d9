#include "audio/ffmpeg/sound_file.h"

#include <algorithm>
#include <cmath>
#include <mutex>

#include "audio/ffmpeg/gaps.h"
#include "audio/ffmpeg/mono_mixer.h"

namespace earscore {
namespace {

Owned<AVFormatContext, avformat_close_input> open_container(AVIOContext* file, int raw_rate, bool to_the_end) {
    constexpr const char* unknown = "not audio, video, MIDI or earscore's JSON";
    const AVInputFormat* format = raw_rate > 0 ? av_find_input_format("s16le") : nullptr;
    if (!format) check(av_probe_input_buffer2(file, &format, "", nullptr, 0, 0), unknown);  // by content alone

    AVFormatContext* container = avformat_alloc_context();
    container->pb = file;
    container->protocol_whitelist = av_strdup("none");
    container->max_probe_packets = 1;  // or a short WAV file is searched longer for other codecs than it is decoded
    if (file->seekable == 0) container->max_analyze_duration = 1;  // a live stream is not kept waiting
    // The demuxer finds AAC's frames itself, and the parser would forget where in the file they lie.
    if (format == av_find_input_format("aac")) container->flags |= AVFMT_FLAG_NOPARSE;
    AVDictionary* options = nullptr;
    if (raw_rate > 0) av_dict_set_int(&options, "sample_rate", raw_rate, 0);
    if (to_the_end) av_dict_set_int(&options, "ignore_length", 1, 0);
    const int status = avformat_open_input(&container, "", format, &options);
    av_dict_free(&options);
    check(status, format == av_find_input_format("mp4")
                      ? "is cut off or damaged, and has lost the index that its sound cannot be read without"
                      : unknown);
    Owned<AVFormatContext, avformat_close_input> owned(container);
    check(avformat_find_stream_info(container, nullptr), "its sound cannot be read");
    return owned;
}

Owned<AVCodecContext, avcodec_free_context> open_decoder(const AVStream& stream) {
    constexpr const char* failure = "its sound cannot be decoded";
    const AVCodec* codec = avcodec_find_decoder(stream.codecpar->codec_id);
    Owned<AVCodecContext, avcodec_free_context> decoder(avcodec_alloc_context3(codec));
    check(avcodec_parameters_to_context(decoder.get(), stream.codecpar), failure);
    decoder->pkt_timebase = stream.time_base;
    // A damaged frame of these can decode to a loud noise.
    if (codec->id == AV_CODEC_ID_AC3 || codec->id == AV_CODEC_ID_EAC3)
        decoder->err_recognition = AV_EF_CRCCHECK | AV_EF_EXPLODE;
    check(avcodec_open2(decoder.get(), codec, nullptr), failure);
    return decoder;
}

/// Sends a packet, or the end, and calls `take` with each frame. Returns whether all could be decoded.
bool decode_packet(AVCodecContext& decoder, const AVPacket* packet, AVFrame& frame, const auto& take) {
    const int sent = avcodec_send_packet(&decoder, packet);
    int status = 0;
    while ((status = avcodec_receive_frame(&decoder, &frame)) >= 0) take();
    return sent >= 0 && (status == AVERROR(EAGAIN) || status == AVERROR_EOF);
}

}  // namespace

SoundFile::SoundFile(const std::filesystem::path& path, int raw_rate, bool to_the_end) {
    static std::once_flag silenced;
    std::call_once(silenced, av_log_set_level, AV_LOG_QUIET);
    AVIOContext* opened = nullptr;
    check(avio_open(&opened, (path == "-" ? "pipe:0" : "file:" + path.string()).c_str(), AVIO_FLAG_READ),
          "cannot be read");
    file_.reset(opened);
    container_ = open_container(opened, raw_rate, to_the_end);
}

std::vector<int> SoundFile::tracks() const {
    const auto best_track = [&](int wanted) {
        const AVCodec* codec = nullptr;  // asking for it passes over the tracks that have none
        return av_find_best_stream(container_.get(), AVMEDIA_TYPE_AUDIO, wanted, -1, &codec, 0);
    };
    std::vector tracks{check(best_track(-1), "has no sound")};
    for (int track = 0; track < static_cast<int>(container_->nb_streams); ++track) {
        if (track != tracks.front() && best_track(track) == track) tracks.push_back(track);
    }
    return tracks;
}

std::optional<Seconds> SoundFile::shown_time(const AVStream& stream, std::int64_t stamp) const {
    if (stamp == AV_NOPTS_VALUE) return std::nullopt;
    const std::int64_t start = container_->start_time == AV_NOPTS_VALUE ? 0 : container_->start_time;
    return static_cast<double>(stamp) * av_q2d(stream.time_base) - static_cast<double>(start) / AV_TIME_BASE;
}

bool SoundFile::read(AVPacket& packet, AudioReport& report) {
    av_packet_unref(&packet);
    for (std::int64_t furthest = -1;; furthest = avio_tell(file_.get())) {
        const int status = av_read_frame(container_.get(), &packet);
        if (status >= 0 || status == AVERROR_EOF) return status >= 0;
        report.damaged = true;
        if (status != AVERROR_INVALIDDATA || avio_tell(file_.get()) <= furthest) return false;
    }
}

AudioReport SoundFile::decode(int track, int rate, const std::function<bool(std::span<const float>, double)>& sink) {
    const AVStream& stream = *container_->streams[track];
    const auto decoder = open_decoder(stream);
    const double expected = std::max(0.0, static_cast<double>(container_->duration) / AV_TIME_BASE * rate);
    const bool length_is_known = container_->duration_estimation_method != AVFMT_DURATION_FROM_BITRATE;
    if (length_is_known && can_be_read_again() && expected > longest_input * rate) throw too_long();

    double delivered = 0;
    bool is_wanted = true;
    const auto deliver = [&](std::span<const float> samples) {
        delivered += static_cast<double>(samples.size());
        if (can_be_read_again() && delivered > longest_input * rate) throw too_long();
        is_wanted = is_wanted && sink(samples, expected > 0 ? std::min(1.0, delivered / expected) : 0);
    };
    const auto wait = [&](Seconds length) {
        for (long left = std::lround(length * rate); left > 0 && is_wanted; left -= rate)
            deliver(std::vector<float>(std::min<long>(left, rate)));
    };
    wait(std::clamp(shown_time(stream, stream.start_time).value_or(0), 0.0, 600.0));  // it may begin after the picture
    const double before_the_sound = delivered;

    const Owned<AVPacket, av_packet_free> packet(av_packet_alloc());
    const Owned<AVFrame, av_frame_free> frame(av_frame_alloc());
    const bool has_stamps = !is_bare(*container_->iformat);
    AudioReport report;
    MonoMixer mixer(rate);
    StampGaps stamp_gaps;
    ByteGaps byte_gaps(*file_);
    const auto gap_before_frame = [&] {
        if (!has_stamps)
            return packet->size > 0 ? byte_gaps.gap_before(*packet, 1.0 * frame->nb_samples / frame->sample_rate) : 0;
        const std::optional<Seconds> due = shown_time(stream, frame->best_effort_timestamp);
        return due ? stamp_gaps.gap_before(*due, delivered / rate) : 0;
    };
    const auto take_frame = [&] {
        const Seconds gap = gap_before_frame();
        report.damaged |= gap > 0;
        wait(gap);
        deliver(mixer.mix(*frame));
    };
    Seconds others_end = 0;  // of the other streams, which may outlast the sound
    while (is_wanted && read(*packet, report)) {
        if (packet->stream_index != track) {
            const AVStream& other = *container_->streams[packet->stream_index];
            if (const auto time = shown_time(other, packet->pts))
                others_end =
                    std::max(others_end, *time + static_cast<double>(packet->duration) * av_q2d(other.time_base));
        } else if (has_stamps || ByteGaps::trim_to_frame(*packet)) {
            if (decode_packet(*decoder, packet.get(), *frame, take_frame)) continue;
            report.damaged = true;
            stamp_gaps.note_loss();
        }
    }
    if (is_wanted) {
        report.damaged |= !decode_packet(*decoder, nullptr, *frame, take_frame) || byte_gaps.ends_in_damage();
        deliver(mixer.flush());
        if (delivered == before_the_sound) throw Error("holds no sound that can be decoded");
        report.damaged |= length_is_known && std::max(delivered, others_end * rate) < expected - rate;
    }
    report.has_estimated_times = byte_gaps.has_estimated();
    report.clipped = mixer.has_clipped();
    return report;
}

}  // namespace earscore
