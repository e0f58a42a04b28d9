#include "tonality/spelling.h"

#include <cmath>

#include "numeric/indices.h"

namespace earscore {
namespace {

constexpr double spelling_spread = 9;  // fifths from the middle of the key

}  // namespace

std::vector<int> decide_spellings(const Performance& performance, const std::vector<KeyChange>& keys,
                                  const NoteReading& reading) {
    std::vector<int> spellings;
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
            if (std::abs(alteration_of(spelling)) > 2) return -1.0;
            const double belief =
                (1 - enharmonic) * probability(spelling) + enharmonic * probability(spelling + (fifths > 0 ? -12 : 12));
            return (belief + 1e-3) * std::exp(-std::pow((spelling - fifths - 2.5) / spelling_spread, 2) / 2);
        };
        const int plain = nearest_spelling(performance.notes[note].pitch, fifths + 2);
        spellings.push_back(std::ranges::max({plain, plain - 12, plain + 12}, {}, score));
    }
    return spellings;
}

}  // namespace earscore
