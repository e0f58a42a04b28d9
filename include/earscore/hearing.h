#pragma once

// From sound to notes.

#include <functional>
#include <memory>
#include <span>

#include "earscore/models.h"
#include "earscore/performance.h"

namespace earscore {

/// Samples a second of the mono audio that a `Listener` takes.
inline constexpr int hearing_rate = 16000;
/// From one `HeardFrame` to the next.
inline constexpr Seconds frame_period = 0.02;
/// The most sound that a live `Listener` needs after a note's onset, or its end, to report it.
inline constexpr Seconds hearing_delay = 0.96;

/// Told the share of the work that is done, on the calling thread. It may throw, which cancels the work.
using Progress = std::function<void(double share)>;

/// Refinements for unusual recordings; the defaults need no tuning.
struct HearingOptions {
    double sensitivity = 0.5;  ///< 0 to 1: higher finds more quiet notes, and more that are not there
    int lowest_pitch = 0;
    int highest_pitch = 127;
    Seconds shortest_note = 0;
    int threads = 0;  ///< 0 is one for each core. The notes do not depend on it.
    /// Report within `hearing_delay`. With blocks of a tenth of a second that takes ten times the work; without it,
    /// reports come up to forty seconds late for each thread.
    bool live = false;
};

/// The network's probabilities at one moment, for the 88 keys from A0 up.
struct HeardFrame {
    Seconds time = 0;
    std::span<const float> onsets;
    std::span<const float> held;      ///< the key is down
    std::span<const float> sounding;  ///< the key or the pedal holds the note
    std::span<const float> spectrum;  ///< log magnitudes, about 0 to 1.4: three a semitone, for MIDI 20 to 119
};

/// Called in order of time, on the thread that calls `push` or `finish`. Any may be empty, and any may throw.
struct HearingObserver {
    std::function<void(const Note&)> struck;  ///< its offset is not known yet, and `shortest_note` may still drop it
    std::function<void(const Note&)> ended;   ///< it has stopped sounding
    std::function<void(const HeardFrame&)> frame;
};

/// Hears audio block by block. It keeps under a minute of sound a thread, however long the recording.
/// The notes do not depend on the size of the blocks or on the level, and a bang does not drown what follows.
class Listener {
public:
    explicit Listener(const Models& models, const HearingOptions& options = {}, HearingObserver observer = {});
    ~Listener();

    void push(std::span<const float> samples);
    /// Call it once, after the last block. It gives the notes that have ended, with corrections that need the whole
    /// recording. Velocities are relative to its loudest music, not to the loudest so far. Left out are notes heard
    /// before the music began, 40 dB below it; those heard in a bang; and the weaker of a stroke heard twice.
    Performance finish();

    /// Of what has been heard so far: cents above A = 440 Hz, from -50 to 50.
    double tuning() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace earscore
