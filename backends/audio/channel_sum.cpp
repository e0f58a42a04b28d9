#include "audio/channel_sum.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "numeric/indices.h"

namespace earscore {

void ChannelSum::Polarity::add(std::span<const float> channel, std::span<float> sum, int rate) {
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

void ChannelSum::add(int channel, std::span<const float> samples, int rate) {
    has_several_ = channel > 0;
    if (channel == 0) return sum_.assign(samples.begin(), samples.end());
    polarities_.resize(std::max(count(polarities_), channel));
    polarities_[channel - 1].add(samples, sum_, rate);
}

std::span<const float> ChannelSum::finish() {
    if (has_several_) {
        for (float& sample : sum_) sample /= 2;
    }
    return sum_;
}

}  // namespace earscore
