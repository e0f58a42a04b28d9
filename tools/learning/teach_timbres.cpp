#include "learning/teach_timbres.h"

#include <algorithm>

#include "hearing/filter_bank.h"
#include "numeric/indices.h"
#include "numeric/rounding.h"
#include "pipeline/hear_players.h"

namespace earscore {

bool is_all_pianos(const Performance& labels) {
    return std::ranges::all_of(labels.parts, [](const Part& part) { return timbre_of(part.program) == Timbre::piano; });
}

HearingExample timbre_example(std::span<const LabelledRecording> recordings, std::uint64_t seed, int frames) {
    Random random(seed);
    const TrainingClip clip = recorded_clip(recordings, {}, frames, random).first;
    HearingExample example{example_from(clip, frames, random).features, Table(frames, piano_keys, -1)};
    const auto frame_of = [&](Seconds time) { return std::clamp(nearest(frame_at(time)) - lead_in_frames, 0, frames); };
    for (const Performance& layer : clip.parts) {
        for (const Note& note : layer.notes) {
            for (int frame = frame_of(note.onset); frame < frame_of(note.offset); ++frame)
                example.targets[frame][note.pitch - lowest_piano_key] =
                    static_cast<float>(timbre_of(layer.parts[note.part].program));
        }
    }
    return example;
}

double timbre_accuracy(const std::filesystem::path& audio, const Performance& labels, const Models& models,
                       int threads) {
    const PlayerEvidence evidence = gather_evidence(audio, labels.notes, models, {.hearing = {.threads = threads}});
    double right = 0;
    for (int index = 0; index < count(labels.notes); ++index) {
        const Timbre labelled = timbre_of(labels.parts[labels.notes[index].part].program);
        right += argmax(evidence.timbres[index]) == static_cast<int>(labelled) ? 1 : 0;
    }
    return right / std::max(1, count(labels.notes));
}

}  // namespace earscore
