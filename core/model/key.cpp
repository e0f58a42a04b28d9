#include "earscore/key.h"

#include <algorithm>
#include <cctype>
#include <string_view>

#include "numeric/indices.h"

namespace earscore {
namespace {

constexpr std::string_view letters = "FCGDAEB";  // by fifths

}  // namespace

Key key_at(const std::vector<KeyChange>& changes, Seconds time) {
    return std::prev(std::ranges::upper_bound(changes.begin() + 1, changes.end(), time + key_change_slack, {},
                                              &KeyChange::time))
        ->key;
}

std::string to_string(Key key) {
    const int tonic = key.fifths + (key.minor ? 3 : 0);
    const int alteration = alteration_of(tonic);
    return std::string(1, letter_of(tonic)) +
           (alteration > 0   ? "-sharp"
            : alteration < 0 ? "-flat"
                             : "") +
           (key.minor ? " minor" : " major");
}

char letter_of(int spelling) { return letters[modulo(spelling + 1, 7)]; }

int alteration_of(int spelling) { return (spelling + 1 - modulo(spelling + 1, 7)) / 7; }

int pitch_class_of(int spelling) { return modulo(7 * spelling, 12); }

int octave_of(int pitch, int spelling) { return (pitch - alteration_of(spelling) + 12) / 12 - 2; }

int spelling_of(char letter, int alteration) {
    return static_cast<int>(letters.find(static_cast<char>(std::toupper(letter)))) - 1 + 7 * alteration;
}

int pitch_of(int spelling, int octave) {
    const int alteration = alteration_of(spelling);
    return 12 * (octave + 1) + pitch_class_of(spelling - 7 * alteration) + alteration;
}

std::string spelling_name(int spelling) {
    const int alteration = alteration_of(spelling);
    return letter_of(spelling) + std::string(std::abs(alteration), alteration > 0 ? '#' : 'b');
}

std::string note_name(int pitch, int spelling) {
    return spelling_name(spelling) + std::to_string(octave_of(pitch, spelling));
}

int nearest_spelling(int pitch, int centre) { return centre - 5 + modulo(7 * pitch - centre + 5, 12); }

}  // namespace earscore
