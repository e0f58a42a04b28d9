#include "tonality/harmonic_analysis.h"

#include <array>

#include "model/changes.h"
#include "model/harmony.h"
#include "numeric/steady_path.h"

namespace earscore {
namespace {

// A Viterbi pass over the beats, whose states are the chords of the first kinds on each root. A beat scores the share
// of its sound that lies inside the chord, less the share outside: about 1 if it fits perfectly.
constexpr std::array rarities{0.0, 0.0, 0.04, 0.1, 0.14, 0.06, 0.08, 0.1, 0.15, 0.12};  // of `chord_kinds`
constexpr double chord_change_cost = 0.35;
constexpr double missing_tone_cost = 0.08;
constexpr double root_position_bonus = 0.15;

constexpr int silence = 128;
constexpr int highest_bass = 59;  // under a chord whose lowest note is higher, nobody plays a bass

struct BeatHarmony {
    std::array<double, 12> weights{};  // how long each pitch class sounds
    double total = 0;
    int bass = silence;  // pitch
};

std::vector<BeatHarmony> sounds_by_beat(const Transcription& transcription, int origin, int beats) {
    std::vector<BeatHarmony> sounds(beats);
    for (int index = 0; index < count(transcription.notes); ++index) {
        const WrittenNote& note = transcription.notes[index];
        const int pitch = transcription.performance.notes[index].pitch;
        const Fraction end = note.end();
        for (auto beat = note.rhythm.onset.floor(); note.rhythm.value > 0 && beat < end; ++beat) {
            BeatHarmony& harmony = sounds[beat - origin];
            const double weight =
                (std::min(end, Fraction(beat + 1)) - std::max(note.rhythm.onset, Fraction(beat))).to_double();
            harmony.weights.at(pitch % 12) += weight;
            harmony.total += weight;
            harmony.bass = std::min(harmony.bass, pitch);
        }
    }
    return sounds;
}

double fit(const BeatHarmony& harmony, int root, int kind) {
    const ChordKind& tones = chord_kinds()[kind];
    double inside = 0;
    int missing = 0;
    for (int interval = 0; interval < 12; ++interval) {
        if (!tones.has(interval)) continue;
        const double weight = harmony.weights.at((root + interval) % 12);
        inside += weight;
        missing += weight > 0 ? 0 : 1;
    }
    return 2 * inside / harmony.total - 1 - missing_tone_cost * missing - rarities.at(kind) +
           (harmony.bass % 12 == root ? root_position_bonus : 0);
}

std::string name_chord(int chord, int bass, Key key) {
    const ChordKind& kind = chord_kinds()[chord / 12];
    Harmony harmony{nearest_spelling(chord % 12, key.fifths + (kind.has(3) ? 3 : 0)), &kind};
    if (const int interval = modulo(bass - chord, 12); interval != 0 && kind.has(interval) && bass <= highest_bass)
        harmony.bass = nearest_spelling(bass, harmony.root - 1);
    return label_of(harmony);
}

}  // namespace

std::vector<ChordChange> decide_chords(const Transcription& transcription, const std::vector<BarSpan>& bars,
                                       const std::vector<bool>& open) {
    const int origin = static_cast<int>(first_onset(transcription).floor());
    std::vector<BarSpan> beats;
    for (int beat = origin; beat < bars.back().end_beat(); ++beat) beats.push_back({beat, 1});
    const std::vector<BeatHarmony> sounds = sounds_by_beat(transcription, origin, count(beats));
    Table scores(count(beats), 12 * count(rarities));
    for (int beat = 0; beat < count(beats); ++beat) {
        for (int chord = 0; chord < scores.width() && sounds[beat].bass != silence; ++chord)
            scores[beat][chord] = static_cast<float>(fit(sounds[beat], chord % 12, chord / 12));
    }
    const std::vector<int> path = steady_path(scores, chord_change_cost);
    std::vector<ChordChange> symbols = by_bar(transcription.chords, transcription.grid, beats);
    std::string label = "N";
    for (int beat = 0, named = -1; beat < count(beats); ++beat) {
        if (path[beat] != named && sounds[beat].bass != silence)
            label = name_chord(named = path[beat], sounds[beat].bass, key_at(transcription.keys, symbols[beat].time));
        if (open[bar_at(bars, origin + beat)] && !symbols[beat].locked) symbols[beat].label = label;
    }
    const Seconds start = symbols.front().time;
    symbols = changes_among(std::move(symbols));
    symbols.front().time = start;
    return symbols;
}

}  // namespace earscore
