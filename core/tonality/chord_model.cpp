// A conditional random field over the beats, decoded by Viterbi's algorithm:
//     total[beat][chord] = fit[beat][chord] + max(total[beat - 1][chord], best[beat - 1] + entry[beat][chord])
// where `best` is the greatest total of a beat. `entry` is minus the cost of changing to a chord, which is least on a
// bar line and over a new bass. Both come from one hidden layer that reads the beat from each of the twelve roots in
// turn with the same weights, so transposed music gets transposed chords.

#include "tonality/chord_model.h"

#include <algorithm>
#include <bitset>
#include <functional>
#include <span>

#include "numeric/indices.h"
#include "tonality/chord_weights.h"

namespace earscore {
namespace {

constexpr int hidden_units = chord_weights::hidden_units;
constexpr int profile_inputs = 12 * ChordFeatures::profile_count;
constexpr int root_outputs = 2 * learnt_chord_kinds;  // the fits, and then the entries
constexpr float ruled_out = -1e4;

static_assert(chord_weights::profiles.size() == std::size_t{profile_inputs} * hidden_units);
static_assert(chord_weights::context.size() == std::size_t{ChordFeatures::context_count + 1} * hidden_units);
static_assert(chord_weights::outputs.size() == std::size_t{hidden_units + 1} * root_outputs);

/// The inputs of a layer that are not zero, which most are.
class SparseInputs {
public:
    void add(int row, float amount) {
        inputs_[size_] = {row, amount};
        size_ += amount != 0 ? 1 : 0;
    }

    /// Adds each one's row of a table of weights, which is as wide as the sums.
    template <std::size_t width>
    std::array<float, width> added_to(std::array<float, width> sums, const auto& weights, const auto& row_of) const {
        for (const auto& [row, amount] : std::span(inputs_).first(size_)) {
            const float* const own = &weights[row_of(row) * width];
#pragma GCC unroll 64  // so that the sums stay in registers
            for (std::size_t unit = 0; unit < width; ++unit) sums[unit] += amount * own[unit];
        }
        return sums;
    }

    void clear() { size_ = 0; }

private:
    std::array<std::pair<int, float>, profile_inputs> inputs_;
    int size_ = 0;
};

struct ChordScores {
    std::array<float, learnt_chords> fit{};
    std::array<float, learnt_chords> entry{};
};

ChordScores score_chords(const ChordFeatures& beat) {
    SparseInputs inputs;
    for (int input = 0; input < ChordFeatures::context_count; ++input) inputs.add(input, beat.context[input]);
    inputs.add(ChordFeatures::context_count, 1);  // the bias
    const auto shared = inputs.added_to<hidden_units>({}, chord_weights::context, std::identity());
    SparseInputs tones;
    for (int input = 0; input < profile_inputs; ++input) tones.add(input, beat.profiles[input / 12][input % 12]);
    ChordScores scores;
    for (int root = 0; root < 12; ++root) {
        const auto from_root = [&](int input) { return input - root + (input % 12 < root ? 12 : 0); };
        const auto hidden = tones.added_to(shared, chord_weights::profiles, from_root);
        inputs.clear();
        for (int unit = 0; unit < hidden_units; ++unit) inputs.add(unit, std::max(0.0F, hidden[unit]));
        inputs.add(hidden_units, 1);
        const auto outputs = inputs.added_to<root_outputs>({}, chord_weights::outputs, std::identity());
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
