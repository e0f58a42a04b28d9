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
    {"Piano", 0, 0, 127, true, 2},
    {"Electric piano", 4, 0, 127, true, 2},
    {"Harpsichord", 6, 0, 127, true, 2},
    {"Vibraphone", 11, 48, 96, true},
    {"Marimba", 12, 36, 96, true, 2},
    {"Organ", 19, 0, 127, true, 2},
    {"Accordion", 21, 0, 127, true, 2},
    {"Harmonica", 22, 48, 100, true},
    {"Guitar", 24, 36, 88, true, 1, treble_octave_down, treble_octave_down},
    {"Electric guitar", 27, 33, 90, true, 1, treble_octave_down, treble_octave_down},
    {"Bass guitar", 33, 21, 72, true, 1, bass, bass, octave_down},
    {"Violin", 40, 54, 108, true},
    {"Viola", 41, 47, 96, true, 1, alto},
    {"Cello", 42, 34, 88, true, 1, bass, tenor},
    {"Double bass", 43, 22, 74, true, 1, bass, tenor, octave_down},
    {"Harp", 46, 0, 127, true, 2},
    {"Strings", 48, 0, 127, true, 1, bass},
    {"Choir", 52, 0, 127, true, 1, bass},
    {"Voice", 53, 33, 91, false, 1, bass},
    {"Trumpet", 56, 51, 91, false, 1, treble, treble, in_b_flat},
    {"Trombone", 57, 28, 79, false, 1, bass, tenor},
    {"Tuba", 58, 21, 69, false, 1, bass, bass},
    {"Horn", 60, 33, 79, false, 1, treble, treble, in_f},
    {"Soprano saxophone", 64, 55, 93, false, 1, treble, treble, in_b_flat},
    {"Alto saxophone", 65, 48, 87, false, 1, treble, treble, {.semitones = -9, .fifths = -3}},
    {"Tenor saxophone", 66, 43, 82, false, 1, treble, treble, {.semitones = -14, .fifths = -2}},
    {"Baritone saxophone", 67, 35, 75, false, 1, treble, treble, {.semitones = -21, .fifths = -3}},
    {"Oboe", 68, 57, 94, false},
    {"English horn", 69, 51, 86, false, 1, treble, treble, in_f},
    {"Bassoon", 70, 33, 78, false, 1, bass, tenor},
    {"Clarinet", 71, 48, 96, false, 1, treble, treble, in_b_flat},
    {"Piccolo", 72, 72, 108, false, 1, treble, treble, {.semitones = 12}},
    {"Flute", 73, 58, 99, false},
    {"Recorder", 74, 52, 101, false},
});

}  // namespace

std::span<const InstrumentStyle> known_instruments() { return instruments; }

InstrumentStyle style_of(int program) {
    const auto* found = std::ranges::find(instruments, program, &InstrumentStyle::program);
    if (found != instruments.end()) return *found;
    // Within these families of eight programs, all are written alike.
    for (const int relative : {0, 19, 24, 33}) {
        if (relative / 8 == program / 8) return style_of(program == 7 ? 6 : relative);
    }
    return {.name = "Instrument", .program = program, .clef = bass};
}

}  // namespace earscore
