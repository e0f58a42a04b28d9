// A Viterbi pass over the beats, whose states are the chords. A beat scores the logarithm of a chord's mean
// probability.

#include "players/band_chords.h"

#include <algorithm>
#include <cmath>

#include "hearing/filter_bank.h"
#include "model/changes.h"
#include "model/harmony.h"
#include "numeric/indices.h"
#include "numeric/rounding.h"
#include "numeric/steady_path.h"
#include "tonality/harmonic_analysis.h"

namespace earscore {
namespace {

constexpr double chord_change_cost = 1.6;
constexpr float least_chance = 0.003F;

std::string heard_label(int chord, int shift, Key key) {
    if (chord == no_heard_chord) return label_of(std::nullopt);
    const auto kinds = chord_kinds();
    const ChordKind& kind =
        *std::ranges::find(kinds, heard_chord_kinds.at(chord % count(heard_chord_kinds)), &ChordKind::harte);
    return label_of(Harmony{spell_root(modulo(chord / count(heard_chord_kinds) + shift, 12), kind, key), &kind});
}

}  // namespace

std::vector<ChordChange> band_chords(const PlayerEvidence& evidence, Seconds start, const Transcription& transcription,
                                     int shift) {
    const BeatGrid& grid = transcription.grid;
    const int origin = static_cast<int>(first_onset(transcription).floor());
    const auto row_at = [&](int beat) {
        const double row = frame_at(grid.time_at(origin + beat) - start) / PlayerEvidence::frames_a_chord_row;
        return std::clamp(nearest(row), 0, evidence.chords.rows() - 1);
    };
    Table scores(bars_of(transcription).back().end_beat() - origin, heard_chord_count);
    for (int beat = 0; beat < scores.rows(); ++beat) {
        const int first = row_at(beat);
        const int end = std::max(first + 1, row_at(beat + 1));
        for (int chord = 0; chord < heard_chord_count; ++chord) {
            float sum = 0;
            for (int row = first; row < end; ++row) sum += evidence.chords[row][chord];
            const auto frames = static_cast<float>((end - first) * PlayerEvidence::frames_a_chord_row);
            scores[beat][chord] = std::log(sum / frames + least_chance);
        }
    }
    const std::vector<int> path = steady_path(scores, chord_change_cost);
    std::vector<ChordChange> chords;
    for (int beat = 0; beat < count(path); ++beat) {
        if (beat > 0 && path[beat] == path[beat - 1]) continue;
        const Seconds time = std::max(0.0, grid.time_at(origin + beat));
        chords.push_back({time, heard_label(path[beat], shift, key_at(transcription.keys, time))});
    }
    return chords;
}

}  // namespace earscore
