#include "augmentation/training_clip.h"

#include <algorithm>
#include <cmath>

#include "augmentation/acoustics.h"
#include "hearing/activations.h"
#include "hearing/filter_bank.h"
#include "numeric/rounding.h"

namespace earscore {
namespace {

constexpr double loud_passage = 0.35;  // the filter bank's level when the sampler plays forte

void mark_span(Table& targets, int column, Seconds from, Seconds to) {
    const double first = frame_at(from) - lead_in_frames;
    const double last = frame_at(to) - lead_in_frames;
    for (int frame = std::max(0, nearest(first)); frame <= std::min(targets.rows() - 1, nearest(last)); ++frame) {
        const double covered = std::min(last, frame + 0.5) - std::max(first, frame - 0.5);
        targets[frame][column] = std::min(1.0F, targets[frame][column] + static_cast<float>(std::max(0.0, covered)));
    }
}

void mark_attack(Table& targets, const Note& note, std::span<const float> levels) {
    const int key = note.pitch - lowest_piano_key;
    const double attack = frame_at(note.onset) - lead_in_frames;
    for (int frame = std::max(0, nearest(attack) - 2); frame <= std::min(targets.rows() - 1, nearest(attack) + 2);
         ++frame) {
        const auto nearness = static_cast<float>(1 - std::abs(frame - attack) / onset_reach);
        if (nearness <= targets[frame][column(Head::onset, key)]) continue;
        targets[frame][column(Head::onset, key)] = nearness;
        targets[frame][column(Head::velocity, key)] =
            note.velocity > 0 ? static_cast<float>(velocity_activation(note.velocity, levels[frame] / loud_passage))
                              : unknown_target;
    }
}

}  // namespace

TrainingClip::TrainingClip(int frames)
    : audio(static_cast<std::size_t>(frames + lead_in_frames + 4) * samples_per_frame) {}

Seconds TrainingClip::length() const { return static_cast<Seconds>(audio.size()) / hearing_rate; }

void add_noise(TrainingClip& clip, std::span<const Sound> ambience, Random& random) {
    if (clip.opening && random.chance(0.3)) return;  // digital silence
    const double level = std::max(rms(clip.audio), 0.01);
    const int samples = count(clip.audio);
    if (random.chance(0.9))
        mix_in(clip.audio, coloured_noise(samples, random), level * random.log_uniform(0.0005, 0.1));
    if (!ambience.empty() && random.chance(0.2)) {
        const Sound& scene = random.pick(ambience);
        mix_in(clip.audio, std::span(scene).subspan(random.between(0, count(scene) - samples), samples),
               level * random.log_uniform(0.01, 0.3));
    }
}

HearingExample example_from(const TrainingClip& clip, int frames, Random& random) {
    // Most of a recording comes after something louder.
    const double earlier_level = clip.opening || random.chance(0.15) ? 0 : loud_passage * std::exp(random.normal(0.5));
    Spectrogram spectrogram;
    FilterBank(static_cast<float>(earlier_level)).push(clip.audio, spectrogram);
    HearingExample example{Table(0, spectrogram.features.width()), Table(frames, activation_width)};
    example.features.append(spectrogram.features.slice(lead_in_frames, frames));
    for (const Performance& part : clip.parts) {
        for (const Note& note : part.notes) {
            mark_attack(example.targets, note, std::span(spectrogram.levels).subspan(lead_in_frames));
            mark_span(example.targets, column(Head::held, note.pitch - lowest_piano_key), note.onset, note.offset);
        }
        for (const Note& note : sustained_notes(part)) {
            mark_span(example.targets, column(Head::sounding, note.pitch - lowest_piano_key), note.onset, note.offset);
        }
        for (const Pedal& span : part.pedal) mark_span(example.targets, column(Head::pedal, 0), span.down, span.up);
    }
    return example;
}

}  // namespace earscore
