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

/// Told the share of the work that is done, on the calling thread. It may throw, which cancels the work.
using Progress = std::function<void(double share)>;

/// Refinements for unusual recordings; the defaults need no tuning.
struct HearingOptions {
    double sensitivity = 0.5;  ///< 0 to 1: higher finds more quiet notes, and more that are not there
    int lowest_pitch = 0;
    int highest_pitch = 127;
    Seconds shortest_note = 0;
};

/// Hears audio block by block, on all cores. It keeps a few seconds of sound a core, however long the recording.
/// The notes do not depend on the size of the blocks or on the level.
class Listener {
public:
    explicit Listener(const Models& models, const HearingOptions& options = {});
    ~Listener();

    void push(std::span<const float> samples);
    /// Call it once, after the last block.
    Performance finish();

    /// Of what has been heard so far: cents above A = 440 Hz, from -50 to 50.
    double tuning() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace earscore
