#pragma once

// What kind of page is wanted. settings.h sets each by its name.

#include <optional>
#include <string>
#include <vector>

namespace earscore {

/// An interval: on the keyboard, and on the line of fifths. Of an instrument, it leads from written to sounding pitch.
struct Transposition {
    int semitones = 0;
    int fifths = 0;

    bool operator==(const Transposition&) const = default;
};

enum class Arrangement {
    as_played,
    lead_sheet,  ///< the tune on one staff, under chord symbols
    easy,        ///< the tune over held chords that a second-year pupil can play
};

enum class MarkKind {
    pedal,
    dynamics,
    hairpins,
    staccato,
    slurs,
    repeats,
    fermatas,
    arpeggios,
    ornaments,
    lyrics,
    tempo,
    chord_symbols
};

enum class Paper { a4, letter };

struct PageLayout {
    Paper paper = Paper::a4;
    double staff_size = 6.4;  ///< millimetres from its top line to its bottom line

    bool operator==(const PageLayout&) const = default;
};

struct NotationOptions {
    bool chord_symbols = false;
    Arrangement arrangement = Arrangement::as_played;
    std::optional<int> transpose_to;      ///< the spelling of the tonic that the piece is to begin in
    int transpose = 0;                    ///< semitones, after that
    std::optional<int> transpose_fifths;  ///< of that interval; the default gives the plainest key
    std::string composer;
    PageLayout layout;
    int bars_a_line = 0;  ///< 0 is as many as fit
    std::vector<MarkKind> without;
    bool fingering = false;   ///< for keyboards
    bool tablature = false;   ///< under guitars and basses; or if there is none, under a solo
    std::vector<int> tuning;  ///< the open strings' pitches, from the lowest up; the default is the instrument's
    int capo = 0;
    std::string part;    ///< only this player's: a name, or a number from 1
    bool parts = false;  ///< `Outputs::files` adds a file for each player
};

}  // namespace earscore
