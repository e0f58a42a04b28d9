#pragma once

// What holds from one time on, besides beats (metre.h) and keys (key.h). Each list is in order of time, and a change
// that is `locked` was set by the user. All but chords take effect at bar lines.

#include <optional>
#include <string>
#include <vector>

#include "earscore/written_note.h"

namespace earscore {

struct TempoMark {
    Seconds time = 0;
    int tempo = 100;  ///< beats a minute
    bool locked = false;

    bool operator==(const TempoMark&) const = default;
};

enum class Dynamic { pp, p, mp, mf, f, ff };

struct DynamicMark {
    Seconds time = 0;
    int part = 0;
    Dynamic level = Dynamic::mf;
    bool locked = false;

    bool operator==(const DynamicMark&) const = default;
};

enum class Clef { treble, bass, alto, tenor, treble_octave_down };

struct ClefChange {
    Seconds time = 0;
    Staff staff;
    Clef clef = Clef::treble;
    int octave_shift = 0;  ///< 1 under 8va, -1 over 8vb
    bool locked = false;

    bool operator==(const ClefChange&) const = default;
};

struct ChordChange {
    Seconds time = 0;
    std::string label = "N";  ///< in Harte's syntax, such as "Bb:maj7/3"; "N" is no chord
    bool locked = false;

    bool operator==(const ChordChange&) const = default;
};

/// It is written under the note that is struck at its time.
struct Syllable {
    Seconds time = 0;
    std::string text;      ///< UTF-8
    bool goes_on = false;  ///< the word does
};

/// The bars from `from` up to `to` are played again straight away, and are written once.
struct Repeat {
    Seconds from = 0;
    Seconds to = 0;

    bool operator==(const Repeat&) const = default;
};

/// The hints that also bind whatever is inferred after later edits. They mean what they do in `Hints`.
struct StandingHints {
    Seconds time = 0;
    std::optional<Fraction> shortest;
    std::optional<std::vector<int>> tuplets;
    std::optional<int> split;
    std::optional<bool> swing;

    bool operator==(const StandingHints&) const = default;
};

}  // namespace earscore
