#include "tonality/spelling.h"

#include <cmath>

#include "numeric/indices.h"

namespace earscore {
namespace {

constexpr double spelling_spread = 9;  // fifths from the middle of the key

constexpr double least_spelling_belief = 1e-3;
constexpr int widest_plain_interval = 6;   // fifths: a tritone. Wider ones are augmented or diminished.
constexpr double odd_interval_cost = 0.5;  // nats, for each fifth beyond that between two notes of a chord

/// A note's spellings, with their log-probabilities.
using Choices = std::vector<std::pair<int, double>>;

/// Tries the chord round each place on the line of fifths, and each note on its own, and keeps the likeliest.
void spell_together(const std::vector<int>& chord, const std::vector<Choices>& choices, std::vector<int>& spellings) {
    std::optional<double> best;
    const auto consider = [&](const auto& cost_of) {
        std::vector<int> tried;
        double total = 0;
        for (const int note : chord) {
            const auto [spelling, score] = std::ranges::min(choices[note], {}, cost_of);
            total += score;
            for (const int other : tried)
                total -= odd_interval_cost * std::max(0, std::abs(spelling - other) - widest_plain_interval);
            tried.push_back(spelling);
        }
        if (best && total <= *best) return;
        best = total;
        for (int i = 0; i < count(chord); ++i) spellings[chord[i]] = tried[i];
    };
    consider([](const std::pair<int, double>& choice) { return -choice.second; });
    const auto [flattest, sharpest] = std::ranges::minmax(chord, {}, [&](int note) { return spellings[note]; });
    const int from = spellings[flattest];
    const int to = spellings[sharpest];
    if (to - from <= widest_plain_interval) return;
    for (int centre = from - 3; centre <= to + 3; ++centre)
        consider([&](const std::pair<int, double>& choice) { return std::abs(choice.first - centre); });
}

}  // namespace

std::vector<int> decide_spellings(const Performance& performance, const std::vector<KeyChange>& keys,
                                  const NoteReading& reading) {
    std::vector<Choices> choices;
    for (int note = 0; note < count(performance.notes); ++note) {
        const int fifths = key_at(keys, performance.notes[note].onset).fifths;
        const auto believed_keys = reading.of(note, note_heads::spelling_key);
        const auto believed = reading.of(note, note_heads::spelling);
        // The network may be spelling in G-flat where the signature is F-sharp's.
        double enharmonic = 0;
        for (int key = 0; key < count(believed_keys); ++key) {
            if (std::abs(key + flattest_key - fifths) > 8) enharmonic += believed_keys[key];
        }
        const auto probability = [&](int spelling) {
            const int index = spelling - flattest_spelling;
            return index >= 0 && index < count(believed) ? believed[index] : 0.0;
        };
        const auto score = [&](int spelling) {
            const double belief =
                (1 - enharmonic) * probability(spelling) + enharmonic * probability(spelling + (fifths > 0 ? -12 : 12));
            return (belief + least_spelling_belief) *
                   std::exp(-std::pow((spelling - fifths - 2.5) / spelling_spread, 2) / 2);
        };
        const int plain = nearest_spelling(performance.notes[note].pitch, fifths + 2);
        Choices& own = choices.emplace_back();
        for (const int spelling : {plain, plain - 12, plain + 12}) {
            if (std::abs(alteration_of(spelling)) <= 2) own.emplace_back(spelling, std::log(score(spelling)));
        }
    }
    std::vector<int> spellings(choices.size());
    for (const Chord& chord : reading.chords) spell_together(chord.notes, choices, spellings);
    return spellings;
}

}  // namespace earscore
