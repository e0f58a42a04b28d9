#include "alignment/evidence.h"

#include <cmath>

#include "alignment/score_sound.h"
#include "alignment/sound_evidence.h"
#include "numeric/indices.h"
#include "numeric/rounding.h"

namespace earscore {
namespace {

constexpr float lingering = 0.8F;  // of an attack, from one frame to the next
constexpr float sustain_weight = 0.5F;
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
