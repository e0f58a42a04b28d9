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

void resample(const Sound& source, double start, double speed, Sound& out) {
    for (int i = 0; i < count(out); ++i) {
        const double position = start + i * speed;
        const int at = static_cast<int>(position);
        if (at < 1 || at + 2 >= count(source)) continue;
        const auto t = static_cast<float>(position - at);
        const float a = source[at - 1];
        const float b = source[at];
        const float c = source[at + 1];
        const float d = source[at + 2];
        out[i] = b + t * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a))) / 2;
    }
}

}  // namespace earscore
