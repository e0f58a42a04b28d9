#pragma once

// Plays notes on recorded instruments.

#include <span>
#include <vector>

#include "earscore/performance.h"
#include "numeric/random.h"

namespace earscore {

/// Twice the hearing rate, and nothing above 7.5 kHz, so that linear interpolation is enough to transpose.
inline constexpr int sample_rate = 32000;

/// One recorded note, cut to start at its attack and scaled to a standard loudness.
struct Sample {
    Sample(std::span<const float> recording, int pitch, double dynamic);

    std::vector<float> audio;
    int pitch;
    double dynamic;      ///< 0 (softest) to 1
    int loop_start = 0;  ///< a held note runs to and fro between these two crests
    int loop_end = 0;
};

struct Instrument {
    enum class Kind { piano, struck, sustained };

    Kind kind = Kind::piano;
    std::vector<Sample> samples;
};

/// What is drawn once for an instrument in a recording. The defaults play the samples as they are.
struct Voicing {
    double tuning = 0;  ///< semitones
    double gain = 1;
    double stretch = 0;         ///< semitones of detuning at either end of the keyboard
    double unevenness = 0;      ///< 0 to 1: how much tuning, gain and decay differ from key to key
    int borrowing = 0;          ///< a key takes its sample from this many semitones away, for a new timbre
    double treble_gain = -6;    ///< decibels, top key over middle key
    double velocity_curve = 2;  ///< amplitude goes with velocity to this power
    double damping = 0;         ///< nepers a second, on top of the sample's own decay
    double mellowness = 0;      ///< 0 to 1: how much soft notes lose their upper partials
    Seconds release = 0.05;     ///< time constant
    double vibrato = 0;         ///< semitones, sustained instruments only
    double wander = 0;          ///< semitones by which their pitch strays, slowly
    Seconds glide = 0.03;       ///< time constant of their slides from note to note
    double legato = 0;          ///< chance that a note that follows another has no attack of its own
};

/// Adds the notes to `out`, at the hearing rate. A note sounds from onset to offset, so apply the pedal first.
void play_notes(std::span<const Note> notes, const Instrument& instrument, const Voicing& voicing, Random& random,
                std::span<float> out);

}  // namespace earscore
