#include "align/read_evidence.h"

#include "alignment/sound_evidence.h"
#include "audio/audio_reader.h"
#include "pipeline/hear_file.h"
#include "pipeline/input_kind.h"

namespace earscore {
namespace {

constexpr float faintest_attack = 0.002F;

Evidence evidence_of_spectra(const std::filesystem::path& recording, const AlignOptions& options) {
    Evidence evidence{Evidence::Kind::spectra};
    AttackFinder attacks(evidence, 0.03F, 0.7);
    SpectrumReader reader(evidence.profiles, &attacks);
    const AudioReport report = read_audio(recording, hearing_rate, [&](std::span<const float> samples, double share) {
        reader.push(samples);
        if (options.progress) options.progress(share);
    });
    if (report.damaged && options.remark) options.remark(damage_remark);
    evidence.tuning = reader.tuning();
    return evidence;
}

Evidence evidence_of_network(const std::filesystem::path& recording, const Models& models,
                             const AlignOptions& options) {
    Evidence evidence;
    AttackFinder attacks(evidence, faintest_attack, 0);
    const auto take = [&](const HeardFrame& frame) {
        evidence.profiles.append(frame.onsets, frame.held);
        attacks.push(frame.onsets);
    };
    Transcription heard = hear_file(recording, models,
                                    {.hearing = {.threads = options.threads},
                                     .observer = {.frame = take},
                                     .progress = options.progress,
                                     .remark = options.remark});
    if (heard.performance.notes.empty()) throw Error("no pitched notes were found");
    evidence.heard = std::move(heard.performance);
    evidence.tuning = heard.tuning;
    return evidence;
}

}  // namespace

Evidence read_evidence(const std::filesystem::path& recording, const Models& models, const AlignOptions& options) {
    switch (kind_of(recording)) {
        case InputKind::midi:
        case InputKind::json: return evidence_of_notes(read_performance(recording));
        case InputKind::musicxml: throw Error("is a score; give the recording first, and then the score");
        default:
            return options.cost == AlignmentCost::synthesis ? evidence_of_spectra(recording, options)
                                                            : evidence_of_network(recording, models, options);
    }
}

}  // namespace earscore
