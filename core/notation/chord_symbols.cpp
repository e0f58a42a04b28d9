#include <array>
#include <bitset>

#include "notation/marks.h"
#include "numeric/indices.h"
#include "numeric/steady_path.h"

namespace earscore {
namespace {

struct Quality {
    const char* kind;       // MusicXML's name
    std::bitset<12> tones;  // semitones above the root, the root last
    double rarity;
};

constexpr auto qualities = std::to_array<Quality>({
    {"major", 0b000010010001, 0},
    {"minor", 0b000010001001, 0},
    {"dominant", 0b010010010001, 0.04},
    {"minor-seventh", 0b010010001001, 0.1},
    {"major-seventh", 0b100010010001, 0.14},
    {"diminished", 0b000001001001, 0.06},
    {"diminished-seventh", 0b001001001001, 0.08},
    {"half-diminished", 0b010001001001, 0.1},
    {"augmented", 0b000100010001, 0.15},
    {"suspended-fourth", 0b000010100001, 0.12},
});

constexpr double change_cost = 0.35;  // a beat that fits perfectly scores about 1

struct BeatHarmony {
    std::array<double, 12> weights{};  // how long each pitch class sounds
    int bass = 128;                    // pitch
};

double fit(const BeatHarmony& harmony, int root, const Quality& quality) {
    double total = 1e-9;
    double inside = 0;
    int missing = 0;
    for (int interval = 0; interval < 12; ++interval) {
        const double weight = harmony.weights.at((root + interval) % 12);
        total += weight;
        if (!quality.tones[interval]) continue;
        inside += weight;
        missing += weight > 0 ? 0 : 1;
    }
    if (harmony.bass > 127) return 0;
    return (2 * inside - total) / total - 0.08 * missing - quality.rarity + (harmony.bass % 12 == root ? 0.15 : 0);
}

}  // namespace

void add_chord_symbols(const MarkedPart& part) {
    const Transcription& transcription = part.transcription;
    const int origin = static_cast<int>(first_onset(transcription).floor());
    std::vector<BeatHarmony> beats(part.spans.back().end_beat() - origin);
    for (int note = 0; note < count(transcription.rhythms); ++note) {
        const NoteRhythm& rhythm = transcription.rhythms[note];
        const int pitch = transcription.performance.notes[note].pitch;
        const Fraction end = rhythm.onset + rhythm.value;
        for (auto beat = rhythm.onset.floor(); rhythm.value > 0 && beat < end; ++beat) {
            BeatHarmony& harmony = beats[beat - origin];
            harmony.weights.at(pitch % 12) +=
                (std::min(end, Fraction(beat + 1)) - std::max(rhythm.onset, Fraction(beat))).to_double();
            harmony.bass = std::min(harmony.bass, pitch);
        }
    }
    Table scores(count(beats), 12 * count(qualities));
    for (int beat = 0; beat < count(beats); ++beat) {
        for (int chord = 0; chord < scores.width(); ++chord)
            scores[beat][chord] = static_cast<float>(fit(beats[beat], chord % 12, qualities.at(chord / 12)));
    }
    const std::vector<int> path = steady_path(scores, change_cost);
    for (int beat = 0, written = -1; beat < count(beats); ++beat) {
        if (path[beat] == written || beats[beat].bass > 127) continue;
        written = path[beat];
        const int fifths = part.part.bars[bar_at(part.spans, origin + beat)].key.fifths;
        const int shift = part.part.transposition.semitones;
        const Quality& quality = qualities.at(written / 12);
        const int root = nearest_spelling(written % 12 - shift, fifths + (quality.tones[3] ? 3 : 0));
        Mark symbol{.kind = Mark::Kind::chord_symbol, .text = quality.kind, .number = root};
        const int interval = modulo(beats[beat].bass - written % 12, 12);
        if (interval != 0 && quality.tones[interval] && beats[beat].bass < 60)
            symbol.bass = nearest_spelling(beats[beat].bass - shift, root - 1);
        part.add(origin + beat, symbol);
    }
}

}  // namespace earscore
