#pragma once

#include "explanation/probe.h"
#include "numeric/random.h"

namespace earscore {

/// Velocity is counted in sixteens, and length in doublings.
struct Factor {
    enum Feature { velocity, length };

    int note = 0;
    Feature feature = velocity;
};

struct Fit {
    Window window;
    std::vector<Table> coefficients;               ///< for each factor, a row for each note of the window
    std::array<double, aspect_count> explained{};  ///< R squared, pooled over an aspect's outputs; 1 if they never vary
};

/// Draws all the factors at once, `draws` times, and fits each output of the probe to them by least squares.
Fit fit_influence(const Performance& performance, const std::vector<Factor>& factors, int draws, const Probe& probe,
                  Random& random);

}  // namespace earscore
