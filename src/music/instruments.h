#pragma once

// How each instrument is written.

#include <span>
#include <string_view>

#include "earscore/score.h"

namespace earscore {

struct InstrumentStyle {
    std::string_view name;
    int program = 0;  ///< General MIDI, from 0
    int lowest = 0;   ///< sounding pitches, with a little room
    int highest = 127;
    bool plays_chords = true;
    int staves = 1;
    Clef clef = Clef::treble;
    Clef high_clef = Clef::treble;  ///< for passages far above the staff
    Transposition transposition;

    /// Pianos have one; the harpsichord is the first program that has not.
    bool has_pedal() const { return program < 6; }
};

std::span<const InstrumentStyle> known_instruments();

/// A program that is not known by name gets one staff, whose clef follows its notes.
InstrumentStyle style_of(int program);

}  // namespace earscore
