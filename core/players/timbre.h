#pragma once

// The instruments that the players network tells apart.

#include <array>

namespace earscore {

enum class Timbre {
    piano,
    struck,  ///< other keyboards whose notes die away, harps and mallets
    organ,   ///< and accordions
    guitar,
    bass_guitar,
    violin,
    viola,
    cello,
    double_bass,
    voice,
    trumpet,
    horn,
    trombone,
    tuba,
    saxophone,
    oboe,
    bassoon,
    clarinet,
    flute,
    other,  ///< synthesisers and whole sections
};

inline constexpr int timbre_count = static_cast<int>(Timbre::other) + 1;
inline constexpr int voice_program = 53;
inline constexpr int bass_guitar_program = 33;

/// How much of a sound is each timbre's.
using TimbreShares = std::array<float, timbre_count>;

/// Of any General MIDI program.
Timbre timbre_of(int program);

/// The program that is written for a timbre. `usual_pitch` picks the size of a saxophone.
int program_of(Timbre timbre, int usual_pitch);

/// The middle of the range in which an instrument is mostly played, which orders the parts of an ensemble.
int usual_pitch_of(int program);

/// Whether its players keep to one note at a time, as a rule.
constexpr bool plays_a_line(Timbre timbre) { return timbre >= Timbre::bass_guitar && timbre != Timbre::other; }

/// Keyboards, plucked and bowed strings, voices, brass, reeds and flutes.
bool is_one_family(Timbre timbre, Timbre other);

}  // namespace earscore
