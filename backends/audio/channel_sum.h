#pragma once

#include <span>
#include <vector>

namespace earscore {

/// Mixes a recording's channels into one, block by block. Every channel counts alike, whichever loudspeaker it is meant
/// for. One that is wired in reverse would cancel the others, so it is turned over.
class ChannelSum {
public:
    /// Channel 0 begins a block, and the others follow in order.
    void add(int channel, std::span<const float> samples, int rate);
    /// Call it once for each block. The samples are valid until the next one begins.
    std::span<const float> finish();

private:
    struct Polarity {
        double agreement = 0;
        double power = 0;
        float sign = 1;

        void add(std::span<const float> channel, std::span<float> sum, int rate);
    };

    std::vector<Polarity> polarities_;
    std::vector<float> sum_;
    bool has_several_ = false;
};

}  // namespace earscore
