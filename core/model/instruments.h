#pragma once

// How each instrument is written.

#include <optional>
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
    Clef high_clef = Clef::treble;  ///< for passages far off the staff, which are mostly above it
    Transposition transposition;

    /// Pianos have one; the harpsichord is the first program that has not.
    bool has_pedal() const { return program < 6; }
    bool is_keyboard() const { return staves == 2 && (program < 8 || (program >= 16 && program <= 20)); }
    bool is_fretted() const { return program >= 24 && program <= 39; }
    bool is_string_section() const { return program == 44 || program == 45 || (program >= 48 && program <= 51); }
    bool is_sung() const { return program >= 52 && program <= 54; }
};

/// Those that can be asked for by name.
std::span<const InstrumentStyle> known_instruments();

/// For any General MIDI program. A sound that is no instrument's gets one staff, whose clef follows its notes.
InstrumentStyle style_of(int program);

inline bool has_two_staves(const Performance& performance, int part) {
    return style_of(performance.parts.at(part).program).staves == 2;
}

/// Names two violins "Violin 1" and "Violin 2", and one that is left alone plainly again. Other names stay.
void number_equal_parts(std::vector<Part>& parts);

/// The program of the known instrument that a part's name begins with, as "Violin II" does.
std::optional<int> program_named(std::string_view part_name);

/// The clef of the voice that a part's name begins with, as "Tenor 2" does. "Tenor sax" is no singer.
std::optional<Clef> clef_of_singer(std::string_view part_name);

/// Whether a program is only a way to play another's instrument: tremolo, pizzicato, or with a mute.
bool is_a_technique(int program);

/// Whether a player who changes from one program to the other keeps the same instrument, and so the same staff.
bool is_one_instrument(int program, int other);

}  // namespace earscore
