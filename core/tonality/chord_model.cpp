// A conditional random field over the beats, decoded by Viterbi's algorithm:
//     total[beat][chord] = fit[beat][chord] + max(total[beat - 1][chord], best[beat - 1] + entry[beat][chord])
// where `best` is the greatest total of a beat. `entry` is minus the cost of changing to a chord, which is least on a
// bar line and over a new bass. Both come from one hidden layer that reads the beat from each of the twelve roots in
// turn with the same weights, so transposed music gets transposed chords.

#include "tonality/chord_model.h"

#include <algorithm>
#include <bitset>
#include <span>

#include "numeric/indices.h"
#include "tonality/chord_weights.h"

namespace earscore {
namespace {

constexpr int hidden_units = chord_weights::hidden_units;
constexpr int root_outputs = 2 * learnt_chord_kinds;  // the fits, and then the entries
constexpr float ruled_out = -1e4;

static_assert(chord_weights::profiles.size() == std::size_t{ChordFeatures::profile_count} * 12 * hidden_units);
static_assert(chord_weights::context.size() == std::size_t{ChordFeatures::context_count + 1} * hidden_units);
static_assert(chord_weights::outputs.size() == std::size_t{hidden_units + 1} * root_outputs);

/// Adds a row of a table of weights, which is as wide as the sums.
template <std::size_t width>
void add_weights(std::array<float, width>& sums, const auto& weights, int row, float amount) {
    const float* const own = &weights[row * width];
    for (std::size_t unit = 0; unit < width; ++unit) sums[unit] += amount * own[unit];
}

struct ChordScores {
    std::array<float, learnt_chords> fit{};
    std::array<float, learnt_chords> entry{};
};

ChordScores score_chords(const ChordFeatures& beat) {
    std::array<float, hidden_units> shared{};
    for (int input = 0; input <= ChordFeatures::context_count; ++input)  // the last row of a table is its bias
        add_weights(shared, chord_weights::context, input, input < count(beat.context) ? beat.context[input] : 1);
    // Most of a profile is zero.
    struct Input {
        int first_row, tone;
        float amount;
    };
    std::array<Input, std::size_t{12} * ChordFeatures::profile_count> inputs{};
    int used = 0;
    for (int profile = 0; profile < ChordFeatures::profile_count; ++profile) {
        for (int tone = 0; tone < 12; ++tone) {
            if (const float amount = beat.profiles[profile][tone]; amount > 0)
                inputs[used++] = {12 * profile, tone, amount};
        }
    }
    ChordScores scores;
    for (int root = 0; root < 12; ++root) {
        std::array<float, hidden_units> hidden = shared;
        for (const auto& [first_row, tone, amount] : std::span(inputs).first(used))
            add_weights(hidden, chord_weights::profiles, first_row + tone - root + (tone < root ? 12 : 0), amount);
        std::array<float, root_outputs> outputs{};
        add_weights(outputs, chord_weights::outputs, hidden_units, 1);
        for (int unit = 0; unit < hidden_units; ++unit)
            add_weights(outputs, chord_weights::outputs, unit, std::max(0.0F, hidden[unit]));
        for (int kind = 0; kind < learnt_chord_kinds; ++kind) {
            scores.fit[root * learnt_chord_kinds + kind] = outputs[kind];
            scores.entry[root * learnt_chord_kinds + kind] = std::min(0.0F, outputs[learnt_chord_kinds + kind]);
        }
    }
    return scores;
}

}  // namespace

std::vector<int> likeliest_chords(const std::vector<ChordFeatures>& beats) {
    std::array<float, learnt_chords> totals{};  // less the best of them
    totals.fill(ruled_out);
    std::vector<std::bitset<learnt_chords>> enters(beats.size());
    std::vector<int> path(beats.size());  // at first, each beat's best chord
    for (int beat = 0; beat < count(beats); ++beat) {
        const ChordScores scores = score_chords(beats[beat]);
        for (int chord = 0; chord < learnt_chords; ++chord) {
            enters[beat][chord] = scores.entry[chord] > totals[chord];
            totals[chord] = scores.fit[chord] + std::max(totals[chord], scores.entry[chord]);
        }
        path[beat] = argmax(totals);
        const float best = totals[path[beat]];
        for (float& total : totals) total -= best;
    }
    for (int beat = count(beats) - 1; beat > 0; --beat) {
        if (!enters[beat][path[beat]]) path[beat - 1] = path[beat];
    }
    return path;
}

}  // namespace earscore
