#include "audio/ffmpeg/clipping.h"

#include <algorithm>
#include <cmath>

#include "numeric/indices.h"
#include "numeric/rounding.h"

namespace earscore {
namespace {

constexpr float flat_top = 0.75F;  // a half-wave's mean over its peak; a sine's is 0.64
constexpr int fewest_samples = 6;  // that have a shape
constexpr Seconds longest_half_wave = 0.025;
constexpr Seconds loudest_time =
    0.25;  // the ceiling is the level that the sound reaches for so long, which no bang does
// The training recordings have no flat tops at their ceiling. False notes begin in the example when a tenth are flat.
constexpr double harmful_share = 0.08;
constexpr Seconds harmful_time = 0.15;

}  // namespace

void ClippingMeter::push(int channel, std::span<const float> samples, int rate) {
    if (channel >= count(unfinished_)) unfinished_.resize(channel + 1);
    auto [sign, peak, area, length] = unfinished_[channel];  // apart, so that they stay in registers
    for (const float sample : samples) {
        if (sample * sign <= 0) [[unlikely]] {
            if (length >= fewest_samples && length <= longest_half_wave * rate) add({sign, peak, area, length}, rate);
            sign = std::copysign(1.0F, sample);
            peak = area = 0;
            length = 0;
        }
        peak = std::max(std::abs(sample), peak);
        area += std::abs(sample);
        ++length;
    }
    unfinished_[channel] = {sign, peak, area, std::min(length, rate)};  // under a constant offset it never ends
}

void ClippingMeter::add(HalfWave wave, int rate) {
    Tally& tally = by_peak_.at(std::clamp(levels / 2 + nearest(20 * std::log10(wave.peak)), 0, levels - 1));
    const Seconds length = static_cast<double>(wave.samples) / rate;
    tally.all += length;
    if (wave.area > flat_top * wave.peak * static_cast<float>(wave.samples)) tally.flat += length;
}

ClippingMeter::Tally ClippingMeter::between(int from, int to) const {
    Tally sum;
    for (int level = std::max(from, 0); level < std::min(to, levels); ++level)
        sum = {sum.all + by_peak_.at(level).all, sum.flat + by_peak_.at(level).flat};
    return sum;
}

bool ClippingMeter::has_clipped() const {
    int ceiling = levels - 1;
    while (ceiling > 0 && between(ceiling, levels).all < loudest_time) --ceiling;
    const Tally top = between(ceiling - 1, ceiling + 6);
    const Tally below = between(ceiling - 20, ceiling - 6);  // as flat as the top, if that is the instrument's timbre
    const double own_share = below.all > 0 ? below.flat / below.all : 0;
    return top.flat > std::max(harmful_time, (harmful_share + 2 * own_share) * top.all);
}

}  // namespace earscore
