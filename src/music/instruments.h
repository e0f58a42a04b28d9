#pragma once

// How each instrument is written.

#include <span>
#include <string_view>

#include "earscore/score.h"

namespace earscore {

struct InstrumentStyle {
    std::string_view name;
    int program = 0;  ///< General MIDI, from 0
    int staves = 1;
    Clef clef = Clef::treble;
    Clef high_clef = Clef::treble;  ///< for passages far above the staff
    Transposition transposition;
};

std::span<const InstrumentStyle> known_instruments();

/// A program that is not known by name gets one staff, whose clef follows its notes.
InstrumentStyle style_of(int program);

}  // namespace earscore
