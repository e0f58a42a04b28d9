#pragma once

#include <span>
#include <vector>

#include "audio/channel_sum.h"
#include "audio/ffmpeg/clipping.h"
#include "audio/ffmpeg/library.h"

namespace earscore {

/// Turns decoded frames into mono at one rate.
class MonoMixer {
public:
    explicit MonoMixer(int rate) : rate_(rate) {}
    MonoMixer(const MonoMixer&) = delete;
    MonoMixer& operator=(const MonoMixer&) = delete;
    ~MonoMixer();

    /// The samples are valid until the next call.
    std::span<const float> mix(const AVFrame& frame);
    std::span<const float> flush();

    bool has_clipped() const { return clipping_.has_clipped(); }

private:
    void resample_from(int rate);
    std::span<const float> resampled(const std::uint8_t** input, int samples);

    int rate_;
    int input_rate_ = 0;
    Owned<SwrContext, swr_free> resampler_;
    ChannelSum sum_;
    std::vector<float> channel_, output_;
    ClippingMeter clipping_;
};

}  // namespace earscore
