#include "augmentation/recorded_example.h"

#include <algorithm>
#include <cmath>

#include "augmentation/acoustics.h"
#include "augmentation/drawn_passage.h"
#include "earscore/hearing.h"
#include "hearing/activations.h"

namespace earscore {

std::pair<TrainingClip, bool> recorded_clip(std::span<const LabelledRecording> recordings,
                                            std::span<const Sound> ambience, int frames, Random& random) {
    TrainingClip clip(frames);
    bool knows_releases = true;
    for (int layer = random.chance(0.2) ? 2 : 1; layer > 0; --layer) {
        // Of two, the longer: so a short recording is heard less often, but is not drowned out.
        const LabelledRecording& recording =
            *std::ranges::max({&random.pick(recordings), &random.pick(recordings)}, {},
                              [&](const LabelledRecording* one) { return one->audio.size(); });
        knows_releases &= recording.knows_releases;
        DrawnPassage passage = draw_passage(recording.performance, clip.length(), random);
        passage.transposition = random.chance(0.25) ? 0 : random.between(-3, 3);
        passage.speed = std::exp2((passage.transposition + random.normal(0.06)) / 12);
        Sound audio(clip.audio.size());
        resample(recording.audio, passage.start * hearing_rate, passage.speed, audio);
        mix_in(clip.audio, audio, rms(audio) * 0.05 / recording.loudness);
        clip.parts.push_back(passage.of(recording.performance, clip.length(), 20));
    }
    if (random.chance(0.6))
        clip.audio = record(clip.audio, random.chance(0.3) ? synthetic_room(random) : Sound{1}, random);
    if (random.chance(0.4)) add_noise(clip, ambience, random);
    return {std::move(clip), knows_releases};
}

HearingExample recorded_example(std::span<const LabelledRecording> recordings, std::span<const Sound> ambience,
                                std::uint64_t seed, int frames) {
    Random random(seed);
    const auto [clip, knows_releases] = recorded_clip(recordings, ambience, frames, random);
    HearingExample example = example_from(clip, frames, random);
    for (int frame = 0; frame < frames && !knows_releases; ++frame) {
        std::ranges::fill(example.targets[frame].subspan(column(Head::held, 0), piano_keys), unknown_target);
        example.targets[frame][column(Head::pedal, 0)] = unknown_target;
    }
    return example;
}

}  // namespace earscore
