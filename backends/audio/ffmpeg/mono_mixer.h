#pragma once

#include <span>
#include <vector>

#include "audio/ffmpeg/clipping.h"
#include "audio/ffmpeg/library.h"

namespace earscore {

/// Turns decoded frames into mono at one rate. Every channel counts alike, whichever loudspeaker it is meant for.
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
    /// A channel wired in reverse would cancel the others, so it is turned over.
    struct Polarity {
        double agreement = 0;
        double power = 0;
        float sign = 1;

        void add(std::span<const float> channel, std::span<float> sum, int rate);
    };

    void resample_from(int rate);
    std::span<const float> resampled(const std::uint8_t** input, int samples);

    int rate_;
    int input_rate_ = 0;
    Owned<SwrContext, swr_free> resampler_;
    std::vector<Polarity> polarities_;
    std::vector<float> channel_, sum_, output_;
    ClippingMeter clipping_;
};

}  // namespace earscore
