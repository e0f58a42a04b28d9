#include "formats/audio_reader.h"

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libswresample/swresample.h>
}

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "earscore/error.h"
#include "earscore/performance.h"

namespace earscore {
namespace {

template <auto release>
struct Releaser {
    void operator()(auto* pointer) const { release(&pointer); }
};

template <class T, auto release>
using Owned = std::unique_ptr<T, Releaser<release>>;

int check(int status, const std::string& failure) {
    if (status >= 0) return status;
    std::array<char, AV_ERROR_MAX_STRING_SIZE> cause{};
    av_strerror(status, cause.data(), cause.size());
    throw Error(failure + " (" + cause.data() + ")");
}

/// Turns decoded frames of any layout and rate into mono at one rate.
class MonoMixer {
public:
    explicit MonoMixer(int rate) : rate_(rate) {}
    MonoMixer(const MonoMixer&) = delete;
    MonoMixer& operator=(const MonoMixer&) = delete;
    ~MonoMixer() {
        if (std::get<2>(form_) <= 2) spare() = std::move(resampler_);  // one with a matrix of its own would keep it
    }

    std::span<const float> mix(AVFrame& frame) {
        const auto form = std::tuple(frame.format, frame.sample_rate, frame.ch_layout.nb_channels);
        if (std::exchange(form_, form) != form) configure(frame);
        return convert(const_cast<const std::uint8_t**>(frame.extended_data), frame.nb_samples);
    }

    std::span<const float> flush() { return resampler_ ? convert(nullptr, 0) : std::span<const float>(); }

private:
    /// A resampler keeps its filters if the rates stay, so the next file need not make them again.
    static Owned<SwrContext, swr_free>& spare() {
        thread_local Owned<SwrContext, swr_free> resampler;
        return resampler;
    }

    void configure(AVFrame& frame) {
        AVChannelLayout layout;
        channels_ = std::min(frame.ch_layout.nb_channels, 2);
        av_channel_layout_default(&layout, channels_);
        SwrContext* resampler = spare().release();
        if (resampler) swr_close(resampler);
        swr_alloc_set_opts2(&resampler, &layout, AV_SAMPLE_FMT_FLTP, rate_, &frame.ch_layout,
                            static_cast<AVSampleFormat>(frame.format), frame.sample_rate, 0, nullptr);
        resampler_.reset(resampler);
        if (const int inputs = frame.ch_layout.nb_channels; inputs > 2) {
            // FFmpeg has no down-mix for a recorder's unnamed channels, so all are dealt out left and right.
            std::vector<double> matrix(std::size_t{2} * inputs);
            for (int input = 0; input < inputs; ++input) matrix[input % 2 * inputs + input] = 1;
            swr_set_matrix(resampler, matrix.data(), inputs);
        }
        check(resampler ? swr_init(resampler) : AVERROR(EINVAL), "its sound cannot be resampled");
    }

    std::span<const float> convert(const std::uint8_t** input, int samples) {
        const int room = check(swr_get_out_samples(resampler_.get(), samples), "its sound cannot be resampled");
        left_.resize(room);
        right_.assign(room, 0);
        std::array planes{reinterpret_cast<std::uint8_t*>(left_.data()),
                          reinterpret_cast<std::uint8_t*>(right_.data())};
        const int made =
            check(swr_convert(resampler_.get(), planes.data(), room, input, samples), "its sound cannot be resampled");
        const bool was_silent = power_ < 1e-8;
        for (int i = 0; i < made; ++i) {
            if (!std::isfinite(left_[i] + right_[i])) left_[i] = right_[i] = 0;
            agreement_ += left_[i] * right_[i];
            power_ += left_[i] * left_[i] + right_[i] * right_[i];
        }
        // A channel wired in reverse would cancel the other. Spaced microphones can seem so for a note or two, and
        // a sudden turn would sound like an attack, so after the first sound the sign turns slowly.
        if (was_silent) sign_ = agreement_ < -0.48 * power_ ? -1 : 1;
        const float turn = (agreement_ < -0.3 * power_ ? -0.5F : 0.5F) / static_cast<float>(rate_);
        for (int i = 0; i < made; ++i) {
            sign_ = std::clamp(sign_ + turn, -1.0F, 1.0F);
            left_[i] = (left_[i] + sign_ * right_[i]) / static_cast<float>(channels_);
        }
        return std::span(left_).first(made);
    }

    int rate_;
    int channels_ = 1;
    std::tuple<int, int, int> form_{-1, 0, 0};
    Owned<SwrContext, swr_free> resampler_;
    std::vector<float> left_, right_;
    double agreement_ = 0;
    double power_ = 0;
    float sign_ = 1;  // of the right channel
};

Owned<AVFormatContext, avformat_close_input> open_container(AVIOContext* file, int raw_rate, bool to_the_end) {
    constexpr const char* unknown = "not audio, video, MIDI or earscore's JSON";
    const AVInputFormat* format = raw_rate > 0 ? av_find_input_format("s16le") : nullptr;
    if (!format) check(av_probe_input_buffer2(file, &format, "", nullptr, 0, 0), unknown);  // by content alone

    AVFormatContext* container = avformat_alloc_context();
    container->pb = file;
    container->protocol_whitelist = av_strdup("none");
    container->max_probe_packets = 1;  // or a short WAV file is searched longer for other codecs than it is decoded
    if (file->seekable == 0) container->max_analyze_duration = 1;  // a live stream is not kept waiting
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

/// The time that a player shows at a stream's time stamp.
std::optional<Seconds> shown_time(const AVFormatContext& container, const AVStream& stream, std::int64_t stamp) {
    if (stamp == AV_NOPTS_VALUE) return std::nullopt;
    const std::int64_t start = container.start_time == AV_NOPTS_VALUE ? 0 : container.start_time;
    return static_cast<double>(stamp) * av_q2d(stream.time_base) - static_cast<double>(start) / AV_TIME_BASE;
}

/// Finds where sound is missing, from a damaged stretch or a recorder that fell behind, so that the rest keeps its
/// time.
class GapFinder {
public:
    /// For a frame that is due at one time, when so much has been heard.
    Seconds gap_before(Seconds due, Seconds heard) {
        constexpr Seconds jitter = 0.15;  // of the stamps that browsers write
        constexpr Seconds longest = 60;
        const Seconds gap = due - origin_ - heard;
        if (gap > jitter && gap < longest) return gap;
        if (gap < -1 || gap > jitter) origin_ += gap;  // the clock starts anew, as where files were joined
        return 0;
    }

private:
    Seconds origin_ = 0;
};

/// Sends a packet, or the end, and calls `take` with each frame. Returns whether all could be decoded.
bool decode(AVCodecContext& decoder, const AVPacket* packet, AVFrame& frame, const auto& take) {
    const int sent = avcodec_send_packet(&decoder, packet);
    int status = 0;
    while ((status = avcodec_receive_frame(&decoder, &frame)) >= 0) take();
    return sent >= 0 && (status == AVERROR(EAGAIN) || status == AVERROR_EOF);
}

}  // namespace

void earscore_decode_audio(const std::filesystem::path& path, int rate, const AudioSink& sink, int raw_rate,
                           AudioReport& report) {
    static std::once_flag silenced;
    std::call_once(silenced, av_log_set_level, AV_LOG_QUIET);
    AVIOContext* opened = nullptr;
    check(avio_open(&opened, (path == "-" ? "pipe:0" : "file:" + path.string()).c_str(), AVIO_FLAG_READ),
          "cannot be read");
    const Owned<AVIOContext, avio_closep> file(opened);
    const auto container = open_container(file.get(), raw_rate, report.damaged);

    const AVCodec* codec = nullptr;
    const int index =
        check(av_find_best_stream(container.get(), AVMEDIA_TYPE_AUDIO, -1, -1, &codec, 0), "has no sound");
    const AVStream& stream = *container->streams[index];
    const Owned<AVCodecContext, avcodec_free_context> decoder(avcodec_alloc_context3(codec));
    check(avcodec_parameters_to_context(decoder.get(), stream.codecpar), "its sound cannot be decoded");
    decoder->pkt_timebase = stream.time_base;
    check(avcodec_open2(decoder.get(), codec, nullptr), "its sound cannot be decoded");

    const Owned<AVPacket, av_packet_free> packet(av_packet_alloc());
    const Owned<AVFrame, av_frame_free> frame(av_frame_alloc());
    const double expected = std::max(0.0, static_cast<double>(container->duration) / AV_TIME_BASE * rate);
    const bool length_is_known = container->duration_estimation_method != AVFMT_DURATION_FROM_BITRATE;
    if (length_is_known && file->seekable != 0 && expected > longest_input * rate) throw too_long();
    double delivered = 0;
    const auto deliver = [&](std::span<const float> samples) {
        delivered += static_cast<double>(samples.size());
        if (file->seekable != 0 && delivered > longest_input * rate) throw too_long();
        sink(samples, expected > 0 ? std::min(1.0, delivered / expected) : 0);
    };
    const auto wait = [&](Seconds length) { deliver(std::vector<float>(std::lround(length * rate))); };
    // A video's sound may begin after its picture.
    wait(std::clamp(shown_time(*container, stream, stream.start_time).value_or(0), 0.0, 600.0));
    const double before_the_sound = delivered;

    MonoMixer mixer(rate);
    GapFinder gaps;
    const auto take_frame = [&] {
        const std::optional<Seconds> due = shown_time(*container, stream, frame->best_effort_timestamp);
        if (const Seconds gap = due ? gaps.gap_before(*due, delivered / rate) : 0; gap > 0) {
            report.damaged = true;
            wait(gap);
        }
        deliver(mixer.mix(*frame));
    };
    Seconds others_end = 0;  // of the other streams, which may outlast the sound
    for (bool more = true; more; av_packet_unref(packet.get())) {
        const int status = av_read_frame(container.get(), packet.get());
        more = status >= 0;
        report.damaged |= !more && status != AVERROR_EOF;
        if (!more || packet->stream_index == index) {
            report.damaged |= !decode(*decoder, more ? packet.get() : nullptr, *frame, take_frame);
        } else if (const AVStream& other = *container->streams[packet->stream_index];
                   const auto time = shown_time(*container, other, packet->pts)) {
            others_end = std::max(others_end, *time + static_cast<double>(packet->duration) * av_q2d(other.time_base));
        }
    }
    deliver(mixer.flush());
    if (delivered == before_the_sound) throw Error("holds no sound that can be decoded");
    report.damaged |= length_is_known && std::max(delivered, others_end * rate) < expected - rate;
}

}  // namespace earscore
