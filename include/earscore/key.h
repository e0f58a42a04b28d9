#pragma once

// Keys and the names of notes. A *spelling* is a place on the line of fifths: C is 0, G 1, F -1, F sharp 6.

#include <string>
#include <vector>

#include "earscore/performance.h"

namespace earscore {

struct Key {
    int fifths = 0;  ///< sharps in the signature, or minus its flats: -7 to 7
    bool minor = false;

    bool operator==(const Key&) const = default;
};

struct KeyChange {
    Seconds time = 0;
    Key key;
    bool locked = false;  ///< the user set it

    bool operator==(const KeyChange&) const = default;
};

/// A note struck a little ahead of a change has the new key.
inline constexpr Seconds key_change_slack = 0.06;

/// The key of a note struck at `time`. `changes` is in order and not empty; the first holds from the start.
Key key_at(const std::vector<KeyChange>& changes, Seconds time);

/// "B-flat major".
std::string to_string(Key key);

/// 'A' to 'G'.
char letter_of(int spelling);
/// Sharps, or minus the flats.
int alteration_of(int spelling);
/// 0 is C.
int pitch_class_of(int spelling);
/// The octave that a note is written in, where middle C begins the fourth: B sharp belongs to the one below.
int octave_of(int pitch, int spelling);
/// "Bb4", "F##2".
std::string note_name(int pitch, int spelling);
/// The spelling of a letter from A to G, in either case, with so many sharps or minus so many flats.
int spelling_of(char letter, int alteration);
/// The pitch of a spelling in the octave that it is written in.
int pitch_of(int spelling, int octave);
/// "Bb", "F##".
std::string spelling_name(int spelling);
/// The spelling of a pitch that lies nearest to a place on the line of fifths.
int nearest_spelling(int pitch, int centre);

}  // namespace earscore
