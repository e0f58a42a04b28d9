#include "audio/ffmpeg/mono_mixer.h"

#include <algorithm>
#include <cmath>
#include <numeric>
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

void MonoMixer::Polarity::add(std::span<const float> channel, std::span<float> sum, int rate) {
    const auto dot = [](auto a, auto b) { return std::transform_reduce(a.begin(), a.end(), b.begin(), 0.0F); };
    const bool was_silent = power < 1e-8;
    agreement += dot(sum, channel);
    power += dot(sum, sum) + dot(channel, channel);
    // Spaced microphones can seem reversed for a note or two, and a sudden turn would sound like an attack, so after
    // the first sound the sign turns slowly.
    if (was_silent) sign = agreement < -0.48 * power ? -1 : 1;
    const float turn = (agreement < -0.3 * power ? -0.5F : 0.5F) / static_cast<float>(rate);
    const float next = std::clamp(sign + turn * static_cast<float>(sum.size()), -1.0F, 1.0F);
    const float first = std::exchange(sign, next);
    const float step = (next - first) / static_cast<float>(sum.size());
    for (int i = 0; i < count(sum); ++i) sum[i] += (first + step * static_cast<float>(i)) * channel[i];
}

std::span<const float> MonoMixer::mix(const AVFrame& frame) {
    if (!resampler_ || frame.sample_rate != input_rate_) resample_from(frame.sample_rate);
    const int channels = frame.ch_layout.nb_channels;
    polarities_.resize(channels);
    sum_.assign(frame.nb_samples, 0);
    for (int channel = 0; channel < channels; ++channel) {
        read_channel(frame, channel, channel_);
        clipping_.push(channel, channel_, input_rate_);
        if (channel == 0) {
            std::swap(sum_, channel_);
        } else {
            polarities_[channel].add(channel_, sum_, input_rate_);
        }
    }
    if (channels > 1) {
        for (float& sample : sum_) sample /= 2;
    }
    const auto* input = reinterpret_cast<const std::uint8_t*>(sum_.data());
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
