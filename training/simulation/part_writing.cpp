#include "simulation/part_writing.h"

#include <algorithm>
#include <array>
#include <optional>

#include "numeric/rounding.h"

namespace earscore {
namespace {

constexpr std::array major_scale{0, 2, 4, 5, 7, 9, 11};

/// The pitch nearest to `wanted` that is in the scale, and in the triad on a degree if one is given.
int nearest_in_harmony(int wanted, int tonic, std::optional<int> degree) {
    for (int distance = 0;; distance = distance > 0 ? -distance : 1 - distance) {
        const auto* step = std::ranges::find(major_scale, modulo(wanted + distance - tonic, 12));
        if (step == major_scale.end()) continue;
        const int above_root = modulo(static_cast<int>(step - major_scale.begin()) - degree.value_or(0), 7);
        if (!degree || (above_root % 2 == 0 && above_root < 6)) return wanted + distance;
    }
}

}  // namespace

std::vector<std::vector<Note>> write_lines(std::span<const PitchRange> ranges, Seconds length, Random& random) {
    const Seconds beat = random.log_uniform(0.35, 1.2);
    const int tonic = random.between(0, 11);
    const double usual_busyness = random.uniform(-0.3, 0.7);
    const double usual_detachment = random.chance(0.3) ? random.uniform(0, 0.6) : 0;
    std::vector<int> degrees{0};
    while (count(degrees) * beat < length)
        degrees.push_back(random.chance(0.6) ? random.between(0, 6) : degrees.back());

    std::vector<std::vector<Note>> lines;
    for (const PitchRange range : ranges) {
        std::vector<Note>& line = lines.emplace_back();
        const double busyness = usual_busyness + random.normal(0.25);
        const double detachment = random.chance(0.7) ? usual_detachment : random.uniform(0, 0.4);
        const int dynamic = random.between(55, 105);
        const double centre = std::lerp(range.lowest, range.highest, random.uniform(0.15, 0.75));
        int pitch = nearest(centre);
        for (int at = 0, beats = 1; at < count(degrees); at += beats) {
            beats = random.chance(0.25 - busyness / 3) ? random.between(2, 4) : 1;
            if (random.chance(0.08)) continue;
            const int notes = beats > 1 || !random.chance(busyness) ? 1 : random.chance(0.6) ? 2 : 4;
            for (int index = 0; index < notes; ++index) {
                const double wanted = pitch + random.normal(index == 0 ? 3.5 : 2.2) + (centre - pitch) / 5;
                pitch = nearest_in_harmony(std::clamp(nearest(wanted), range.lowest + 1, range.highest - 1), tonic,
                                           index == 0 ? std::optional(degrees[at]) : std::nullopt);
                const Seconds onset = (at + 1.0 * index / notes) * beat + random.normal(0.015);
                const Seconds breath = random.chance(0.3) ? random.uniform(0.02, 0.1) : 0;
                const Seconds held = std::max(0.07, beats * beat / notes * (1 - detachment) - breath);
                line.push_back({onset, onset + held, pitch, dynamic + nearest(random.normal(5))});
            }
        }
    }
    return lines;
}

}  // namespace earscore
