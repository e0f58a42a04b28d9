#include "simulation/chord_examples.h"

#include "model/harmony.h"
#include "tonality/chord_model.h"

namespace earscore {
namespace {

int chord_number(const std::string& label) {
    const std::optional<Harmony> harmony = parse_harmony(label);
    const int kind = harmony ? static_cast<int>(harmony->kind - chord_kinds().data()) : learnt_chord_kinds;
    return kind < learnt_chord_kinds ? pitch_class_of(harmony->root) * learnt_chord_kinds + kind : -1;
}

/// A triad may lack its fifth, and so may a dominant seventh. Suspensions and added sixths are left unknown.
std::string label_of_tones(unsigned tones, int bass) {
    constexpr unsigned fifth = 1U << 7U;
    constexpr int plain_kinds = 3;
    constexpr int kinds_in_thirds = 8;
    for (int kind = 0; kind < kinds_in_thirds; ++kind) {
        for (int root = bass; root < bass + 12; ++root) {
            const unsigned above_root = (tones | tones << 12U) >> static_cast<unsigned>(root % 12) & 0xFFFU;
            const unsigned wanted = chord_kinds()[kind].tones;
            if (above_root == wanted || (kind < plain_kinds && root == bass && (above_root | fifth) == wanted))
                return label_of(Harmony{nearest_spelling(root, 0), &chord_kinds()[kind]});
        }
    }
    return "N";
}

/// As the beat network may: twice as fast or slow, or with the bar lines elsewhere.
void miscount(BeatGrid& grid, Random& random) {
    const double kind = random.uniform(0, 1);
    const int bar = grid.beats.front().signature.beats();
    if (kind > 0.22 || bar % 2 != 0) return;
    const int first = static_cast<int>(std::ranges::find(grid.beats, true, &Beat::downbeat) - grid.beats.begin());
    const bool is_slow = 60 / grid.tempo() > 0.55;
    const double step = kind > 0.12 ? 1 : is_slow ? 0.5 : 2;
    const int shift = step != 1 ? 0 : kind > 0.14 ? 2 : 1;
    BeatGrid other;
    for (int beat = 0; first + beat * step < count(grid.beats); ++beat)
        other.beats.push_back({grid.time_at(first + beat * step), beat % 4 == shift, {4, 4}});
    if (count(other.beats) > 8) grid = other;
}

}  // namespace

HarmonisedPiece harmonised_by_its_voices(const LabelledPiece& score) {
    constexpr double into_beat = 0.1;
    HarmonisedPiece piece{score.performance(), score.grid, {{0, {score.notes.front().key.value_or(0)}}}};
    for (int beat = 0; beat + 1 < count(score.grid.beats); ++beat) {
        const Seconds time = score.grid.time_at(beat + into_beat);
        unsigned tones = 0;
        int bass = BeatSound::no_pitch;
        for (const Note& note : piece.performance.notes) {
            if (note.onset > time || note.offset < time) continue;
            tones |= 1U << static_cast<unsigned>(note.pitch % 12);
            bass = std::min(bass, note.pitch);
        }
        piece.chords.push_back({score.grid.time_at(beat), label_of_tones(tones, bass)});
    }
    return piece;
}

RhythmExample draw_chord_example(HarmonisedPiece piece, std::uint64_t seed) {
    Random random(seed);
    miscount(piece.grid, random);
    if (random.chance(0.25)) piece.performance.pedal.clear();
    if (random.chance(0.08)) piece.keys.clear();
    const int error = random.chance(0.15) ? random.pick(std::array{-3, -2, -1, -1, 1, 1}) : 0;
    for (KeyChange& change : piece.keys) change.key.fifths += error;
    const BeatGrid& grid = piece.grid;
    const std::vector<BarSpan> bars = bars_between(grid, 0, count(grid.beats) - 1);
    RhythmExample example{Table(0, 12 * ChordFeatures::profile_count + ChordFeatures::context_count), Table(0, 1)};
    std::vector<int> numbers;
    for (const ChordChange& change : piece.chords) numbers.push_back(chord_number(change.label));
    const auto chord_at = [&](double position) {
        const auto after = std::ranges::upper_bound(piece.chords, grid.time_at(position), {}, &ChordChange::time);
        return after == piece.chords.begin() ? -1 : numbers[after - piece.chords.begin() - 1];
    };
    int beat = bars.front().first_beat;
    for (const ChordFeatures& row :
         chord_features(sounds_by_beat(piece.performance, grid, bars), grid, bars, piece.keys)) {
        for (const Profile& profile : row.profiles) example.features.append(profile);
        example.features.append(row.context);
        example.targets.append(std::array{static_cast<float>(chord_at(beat++ + 0.4))});
    }
    return example;
}

}  // namespace earscore
