#include "audio/ffmpeg/mono_mixer.h"

#include <utility>

#include "numeric/indices.h"
#include "numeric/wild_samples.h"

namespace earscore {
namespace {

constexpr const char* cannot_resample = "its sound cannot be resampled";

/// A resampler keeps its filters if the rates stay, so the next file need not make them again.
Owned<SwrContext, swr_free>& spare_resampler() {
    thread_local Owned<SwrContext, swr_free> resampler;
    return resampler;
}

/// With a full scale of 1. FFmpeg's own converter takes only the layouts that it knows, of up to 64 channels.
void read_channel(const AVFrame& frame, int channel, std::vector<float>& samples) {
    const auto format = static_cast<AVSampleFormat>(frame.format);
    const bool is_planar = av_sample_fmt_is_planar(format) != 0;
    const std::size_t step = is_planar ? 1 : frame.ch_layout.nb_channels;
    samples.resize(frame.nb_samples);
    const auto read = [&]<class Sample>(Sample zero, float scale) {
        const auto* first =
            reinterpret_cast<const Sample*>(frame.extended_data[is_planar ? channel : 0]) + (is_planar ? 0 : channel);
        for (std::size_t i = 0; i < samples.size(); ++i)
            samples[i] = static_cast<float>(first[i * step] - zero) * scale;
    };
    switch (av_get_packed_sample_fmt(format)) {
        case AV_SAMPLE_FMT_U8: return read(std::uint8_t{128}, 0x1p-7F);
        case AV_SAMPLE_FMT_S16: return read(std::int16_t{}, 0x1p-15F);
        case AV_SAMPLE_FMT_S32: return read(std::int32_t{}, 0x1p-31F);
        case AV_SAMPLE_FMT_S64: return read(std::int64_t{}, 0x1p-63F);
        case AV_SAMPLE_FMT_DBL: read(0.0, 1); break;
        default: read(0.0F, 1);
    }
    for (float& sample : samples) sample = silence_if_wild(sample);
}

}  // namespace

MonoMixer::~MonoMixer() { spare_resampler() = std::move(resampler_); }

std::span<const float> MonoMixer::mix(const AVFrame& frame) {
    if (!resampler_ || frame.sample_rate != input_rate_) resample_from(frame.sample_rate);
    for (int channel = 0; channel < frame.ch_layout.nb_channels; ++channel) {
        read_channel(frame, channel, channel_);
        clipping_.push(channel, channel_, input_rate_);
        sum_.add(channel, channel_, input_rate_);
    }
    const auto* input = reinterpret_cast<const std::uint8_t*>(sum_.finish().data());
    return resampled(&input, frame.nb_samples);
}

std::span<const float> MonoMixer::flush() { return resampler_ ? resampled(nullptr, 0) : std::span<const float>(); }

void MonoMixer::resample_from(int rate) {
    AVChannelLayout mono;
    av_channel_layout_default(&mono, 1);
    SwrContext* resampler = spare_resampler().release();
    if (resampler) swr_close(resampler);
    swr_alloc_set_opts2(&resampler, &mono, AV_SAMPLE_FMT_FLTP, rate_, &mono, AV_SAMPLE_FMT_FLTP, rate, 0, nullptr);
    resampler_.reset(resampler);
    check(resampler ? swr_init(resampler) : AVERROR(EINVAL), cannot_resample);
    input_rate_ = rate;
}

std::span<const float> MonoMixer::resampled(const std::uint8_t** input, int samples) {
    output_.resize(check(swr_get_out_samples(resampler_.get(), samples), cannot_resample));
    auto* output = reinterpret_cast<std::uint8_t*>(output_.data());
    return std::span(output_).first(
        check(swr_convert(resampler_.get(), &output, count(output_), input, samples), cannot_resample));
}

}  // namespace earscore
