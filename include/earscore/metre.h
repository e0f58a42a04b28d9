#pragma once

// Beats and bars. Beats are the time signature's: 6/8 has two a bar, 2/2 two, 3/8 three.

#include <string>
#include <vector>

#include "earscore/fraction.h"
#include "earscore/performance.h"

namespace earscore {

struct TimeSignature {
    int numerator = 4;
    int denominator = 4;

    constexpr bool is_compound() const { return numerator > 3 && numerator % 3 == 0; }
    constexpr int beats() const { return is_compound() ? numerator / 3 : numerator; }
    /// In quarters.
    constexpr Fraction bar_length() const { return Fraction(numerator, denominator) * 4; }
    constexpr Fraction beat_length() const { return bar_length() / beats(); }
    /// Whether earscore can write it: up to 32 of a whole note, a half, and so on down to a 32nd.
    constexpr bool is_valid() const {
        return numerator >= 1 && numerator <= 32 && denominator >= 1 && denominator <= 32 &&
               (denominator & (denominator - 1)) == 0;
    }
    /// The signature of a bar of another length, in the same beat.
    constexpr TimeSignature with_beats(int count) const { return {count * (numerator / beats()), denominator}; }
    bool operator==(const TimeSignature&) const = default;
};

/// As written: "6/8".
std::string to_string(TimeSignature signature);

/// What the user has set at a beat. Later edits count round it.
struct BeatLocks {
    bool time = false;       ///< it was tapped
    bool bar_line = false;   ///< a bar begins here
    bool signature = false;  ///< the time signature was set from here on
    bool tempo = false;      ///< so was the metrical level

    bool operator==(const BeatLocks&) const = default;
};

struct Beat {
    Seconds time = 0;
    bool downbeat = false;
    TimeSignature signature;  ///< of the bar that the beat is in
    BeatLocks locked;
};

/// At least two beats, at rising times. A *position* counts beats from the first one;
/// beyond either end the nearest beat's tempo goes on.
struct BeatGrid {
    std::vector<Beat> beats;

    double position_at(Seconds time) const;
    Seconds time_at(double position) const;
    /// The beat that holds a position, or the nearest one.
    const Beat& beat_at(double position) const;
    /// The median, in beats a minute.
    double tempo() const;
};

/// Where a bar lies on a grid.
struct BarSpan {
    int first_beat = 0;  ///< below 0 if the bar begins before the grid does
    int beats = 0;
    Fraction beat_length;  ///< in quarters
    TimeSignature signature;
    Fraction start;  ///< in quarters from the first bar's first beat

    int end_beat() const { return first_beat + beats; }
};

/// The whole bars that cover the positions from `from` to `to`.
std::vector<BarSpan> bars_between(const BeatGrid& grid, Fraction from, Fraction to);

/// The index of the bar that holds a position, or of the nearest one.
int bar_at(const std::vector<BarSpan>& bars, Fraction position);

/// A position in quarters from the first bar's first beat.
Fraction quarters_at(const std::vector<BarSpan>& bars, Fraction position);

}  // namespace earscore
