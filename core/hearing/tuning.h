#pragma once

// A recording's tuning is the mean place of its strong partials within their semitones.
//
// A note with vibrato spends most of its time at its two extremes, which may lie nearer to the next quarter tones than
// to the note. So spectra are summed over more than a cycle of it, and a partial lies at the centre of its whole hump.

#include <array>
#include <complex>
#include <span>

namespace earscore {

class TuningMeter {
public:
    static constexpr double hertz_a_bin = 6.25;

    /// Takes a frame's magnitudes, and the level that they are measured against.
    void push(std::span<const float> magnitudes, float level);
    /// Above A = 440 Hz, from -50 to 50.
    double cents() const;

private:
    using Powers = std::array<float, 260>;

    static std::complex<double> detuning_of(Powers powers);

    Powers powers_{};
    int frames_ = 0;
    std::complex<double> detuning_;  // a turn is a semitone
};

}  // namespace earscore
