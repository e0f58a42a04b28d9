#include "music/instruments.h"

#include <algorithm>
#include <array>

namespace earscore {
namespace {

using enum Clef;

constexpr Transposition octave_down{.semitones = -12};
constexpr Transposition in_b_flat{.semitones = -2, .fifths = -2};
constexpr Transposition in_f{.semitones = -7, .fifths = -1};

constexpr auto instruments = std::to_array<InstrumentStyle>({
    {"Piano", 0, 2},
    {"Electric piano", 4, 2},
    {"Harpsichord", 6, 2},
    {"Vibraphone", 11},
    {"Marimba", 12, 2},
    {"Organ", 19, 2},
    {"Accordion", 21, 2},
    {"Harmonica", 22},
    {"Guitar", 24, 1, treble_octave_down, treble_octave_down},
    {"Electric guitar", 27, 1, treble_octave_down, treble_octave_down},
    {"Bass guitar", 33, 1, bass, bass, octave_down},
    {"Violin", 40},
    {"Viola", 41, 1, alto},
    {"Cello", 42, 1, bass, tenor},
    {"Double bass", 43, 1, bass, tenor, octave_down},
    {"Harp", 46, 2},
    {"Strings", 48, 1, bass},
    {"Choir", 52, 1, bass},
    {"Voice", 53, 1, bass},
    {"Trumpet", 56, 1, treble, treble, in_b_flat},
    {"Trombone", 57, 1, bass, tenor},
    {"Tuba", 58, 1, bass, bass},
    {"Horn", 60, 1, treble, treble, in_f},
    {"Soprano saxophone", 64, 1, treble, treble, in_b_flat},
    {"Alto saxophone", 65, 1, treble, treble, {.semitones = -9, .fifths = -3}},
    {"Tenor saxophone", 66, 1, treble, treble, {.semitones = -14, .fifths = -2}},
    {"Baritone saxophone", 67, 1, treble, treble, {.semitones = -21, .fifths = -3}},
    {"Oboe", 68},
    {"English horn", 69, 1, treble, treble, in_f},
    {"Bassoon", 70, 1, bass, tenor},
    {"Clarinet", 71, 1, treble, treble, in_b_flat},
    {"Piccolo", 72, 1, treble, treble, {.semitones = 12}},
    {"Flute", 73},
    {"Recorder", 74},
});

}  // namespace

std::span<const InstrumentStyle> known_instruments() { return instruments; }

InstrumentStyle style_of(int program) {
    const auto* found = std::ranges::find(instruments, program, &InstrumentStyle::program);
    if (found != instruments.end()) return *found;
    // Within these families of eight programs, all are written alike.
    for (const int relative : {0, 19, 24, 33}) {
        if (relative / 8 == program / 8) return style_of(relative);
    }
    return {"Instrument", program, 1, bass};
}

}  // namespace earscore
