#include "alignment/evidence.h"

#include <numeric>

#include "alignment/score_sound.h"
#include "formats/audio_reader.h"
#include "formats/input_kind.h"
#include "hearing/activations.h"
#include "hearing/filter_bank.h"
#include "hearing/hear_file.h"
#include "music/statistics.h"

namespace earscore {
namespace {

using Keys = std::array<float, piano_keys>;

constexpr float lingering = 0.8F;  // of an attack, from one frame to the next
constexpr float sustain_weight = 0.5F;
constexpr float faintest_attack = 0.002F;

/// Notes each peak of each key's strength over time.
class AttackFinder {
public:
    /// The peaks come `lag` frames after the attacks.
    AttackFinder(Evidence& evidence, float least, double lag)
        : attacks_(evidence.attacks), least_(least), frame_(-1 - lag) {}

    void push(std::span<const float> next) {
        for (int key = 0; key < piano_keys; ++key) {
            const float at = current_[key];
            if (at < least_ || at <= previous_[key] || at < next[key]) continue;
            const Seconds time = frame_time(frame_ + peak_shift(previous_[key], at, next[key]));
            attacks_.at(lowest_piano_key + key).push_back({std::max(0.0, time), std::min(1.0F, at)});
        }
        previous_ = current_;
        std::ranges::copy(next, current_.begin());
        ++frame_;
    }

private:
    std::array<std::vector<Attack>, 128>& attacks_;
    float least_;
    double frame_;
    Keys previous_{}, current_{};
};

/// Profiles from sound, with no network: the partials that stand out from their surroundings, and those that rise.
class SpectrumReader {
public:
    explicit SpectrumReader(Profiles& profiles, AttackFinder* attacks = nullptr)
        : profiles_(profiles), attacks_(attacks) {}

    void push(std::span<const float> samples) {
        Spectrogram frames;
        bank_.push(samples, frames);
        for (int frame = 0; frame < frames.features.rows(); ++frame) {
            const Keys partials = prominent(frames.spectrum(frame));
            const Keys rises = by_key(frames.rise(frame));
            Keys attacks{};
            for (int key = 0; key < piano_keys; ++key) {
                attacks[key] = std::min(1.0F, 2.5F * std::max(0.0F, rises[key] - 0.04F) * std::sqrt(partials[key]));
            }
            profiles_.append(attacks, partials);
            if (attacks_) attacks_->push(with_overtones(attacks));
        }
    }

    double tuning() const { return bank_.tuning(); }

private:
    static Keys by_key(const Spectrogram::Bands& bands) {
        Keys keys{};
        for (int key = 0; key < piano_keys; ++key)
            keys[key] = std::ranges::max(std::span(bands).subspan(3 * (key + 1), 3));
        return keys;
    }

    static Keys prominent(const Spectrogram::Bands& bands) {
        Keys keys = by_key(bands);
        for (int key = 0; key < piano_keys; ++key) {
            const auto around = std::span(bands).subspan(std::max(0, 3 * key - 9), 27);
            keys[key] =
                std::clamp(3 * (keys[key] - std::reduce(around.begin(), around.end()) / 27 - 0.04F), 0.0F, 1.0F);
        }
        return keys;
    }

    static Keys with_overtones(const Keys& partials) {
        Keys notes{};
        for (int key = 0; key < piano_keys; ++key) {
            for (const auto& [interval, weight] : {std::pair(0, 0.5F), {12, 0.3F}, {19, 0.2F}, {24, 0.15F}, {28, 0.1F}})
                notes[key] += key + interval < piano_keys ? weight * partials[key + interval] : 0;
        }
        return notes;
    }

    FilterBank bank_;
    Profiles& profiles_;
    AttackFinder* attacks_;
};

Profiles profiles_of_notes(const std::vector<Note>& notes, int frames) {
    Profiles profiles;
    std::array<Seconds, piano_keys> ends{};
    auto next = notes.begin();
    for (int frame = 0; frame < frames; ++frame) {
        Keys attacks{};
        for (; next != notes.end() && next->onset < frame_time(frame + 0.5); ++next) {
            const int key = next->pitch - lowest_piano_key;
            if (key < 0 || key >= piano_keys) continue;
            attacks[key] = next->onset > -frame_period ? 0.85F : 0;
            ends.at(key) = std::max({ends.at(key), next->offset, next->onset + 0.06});
        }
        Keys sustains{};
        for (int key = 0; key < piano_keys; ++key) sustains[key] = frame_time(frame) < ends[key] ? 1 : 0;
        profiles.append(attacks, sustains);
    }
    return profiles;
}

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

void Profiles::append(std::span<const float> attacks, std::span<const float> sustains) {
    const Row before = rows.empty() ? Row{} : rows.back();
    Row& row = rows.emplace_back();
    for (int key = 0; key < piano_keys; ++key) {
        row[key] = static_cast<std::uint8_t>(std::max(255 * attacks[key], lingering * static_cast<float>(before[key])));
        row[piano_keys + key] = static_cast<std::uint8_t>(255 * sustain_weight * sustains[key]);
    }
}

Profiles Profiles::pooled(int first, int last, int hop) const {
    Profiles coarse;
    for (int start = first; start < last; start += hop) {
        std::array<int, width> sums{};
        for (int row = std::max(0, start); row < std::min(start + hop, count(rows)); ++row)
            std::ranges::transform(sums, rows[row], sums.begin(), std::plus{});
        // Over a long hop a short note would vanish beside a held one; the root keeps it.
        Row& row = coarse.rows.emplace_back();
        for (int i = 0; i < width; ++i) {
            const float mean = static_cast<float>(sums[i]) / static_cast<float>(hop);
            const float weighted = hop < 8 ? mean : std::sqrt(std::max(0.0F, mean - 1) * (i < piano_keys ? 400 : 100));
            row[i] = static_cast<std::uint8_t>(std::min(255.0F, weighted));
        }
    }
    return coarse;
}

Profiles Profiles::transposed(int semitones) const {
    Profiles moved{std::vector<Row>(rows.size())};
    for (std::size_t row = 0; row < rows.size(); ++row) {
        for (int key = std::max(0, -semitones); key < std::min(piano_keys, piano_keys - semitones); ++key) {
            for (const int half : {0, piano_keys}) moved.rows[row][half + key + semitones] = rows[row][half + key];
        }
    }
    return moved;
}

Evidence evidence_of_notes(Performance performance) {
    if (performance.notes.empty()) throw Error("no pitched notes were found");
    if (performance.notes.back().onset > longest_input) throw too_long();
    Evidence evidence{Evidence::Kind::notes,
                      profiles_of_notes(performance.notes, nearest(frame_at(performance.notes.back().onset + 1)))};
    for (const Note& note : performance.notes) evidence.attacks.at(note.pitch).push_back({note.onset, 1});
    evidence.heard = std::move(performance);
    return evidence;
}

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

Profiles expected_profiles(const Performance& performance, int frames, const Evidence& like) {
    if (like.kind != Evidence::Kind::spectra) return profiles_of_notes(performance.notes, frames);
    Profiles profiles;
    SpectrumReader reader(profiles);
    sound_score(performance, frame_time(frames), like.tuning.value_or(0),
                [&](std::span<const float> samples) { reader.push(samples); });
    profiles.rows.resize(frames);
    return profiles;
}

}  // namespace earscore
