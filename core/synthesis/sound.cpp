#include "synthesis/sound.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "numeric/indices.h"

namespace earscore {

double rms(std::span<const float> sound) {
    return std::sqrt(std::transform_reduce(sound.begin(), sound.end(), sound.begin(), 0.0) / count(sound));
}

void mix_in(Sound& sound, std::span<const float> extra, double level) {
    const auto gain = static_cast<float>(level / std::max(rms(extra), 1e-12));
    for (int i = 0; i < std::min(count(sound), count(extra)); ++i) sound[i] += gain * extra[i];
}

}  // namespace earscore
