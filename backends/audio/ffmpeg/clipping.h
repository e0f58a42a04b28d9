#pragma once

// Clipping is told by the shape of the wave, so it is found at any level and after lossy coding: among the loudest
// half-waves many are flat on top, and among the quieter ones few are.

#include <array>
#include <span>
#include <vector>

#include "earscore/performance.h"

namespace earscore {

class ClippingMeter {
public:
    /// Takes the next samples of a channel, at `rate` samples a second.
    void push(int channel, std::span<const float> samples, int rate);
    /// Whether there has been enough of it to bring false notes.
    bool has_clipped() const;

private:
    /// From one crossing of zero to the next.
    struct HalfWave {
        float sign = 1;
        float peak = 0;
        float area = 0;
        int samples = 0;
    };
    struct Tally {
        Seconds all = 0;
        Seconds flat = 0;
    };
    static constexpr int levels = 256;

    void add(HalfWave wave, int rate);
    Tally between(int from, int to) const;

    std::vector<HalfWave> unfinished_;   // of each channel
    std::array<Tally, levels> by_peak_;  // a decibel each, with full scale in the middle
};

}  // namespace earscore
