#pragma once

// What is known of an instrument that plays one note at a time.

#include <deque>
#include <span>
#include <vector>

#include "earscore/hearing.h"
#include "earscore/transcription.h"

namespace earscore {

/// Of notes that sound together for most of their length, the surest stays. The rest are cut so that none overlap.
void keep_one_line(std::vector<Note>& notes);

/// Follows the exact pitch of the strongest note. It keeps only the sound that the `Listener` has not reported yet.
class PitchFollower {
public:
    /// Give it each block before the listener.
    void push(std::span<const float> samples);
    void follow(const HeardFrame& frame);

    /// How far each of these notes, which do not overlap, lay from its pitch; back to 0 at its end.
    std::vector<Bend> bends(const std::vector<Note>& notes) const;

private:
    struct Point {
        Seconds time;
        double pitch;
    };

    std::deque<float> samples_;
    std::int64_t first_sample_ = 0;
    std::vector<Point> points_;
};

}  // namespace earscore
