#pragma once

// A small network that says how some quantities may turn out, each as a mixture of normal distributions.
// training/earscore_training/rhythm/pianist.py trains it; it runs here because it is asked again after every draw.

#include <array>
#include <span>
#include <vector>

#include "numeric/random.h"
#include "numeric/table.h"

namespace earscore {

struct MixtureNetwork {
    static constexpr int quantities = 3;
    static constexpr int components = 3;
    using Draw = std::array<float, quantities>;

    /// Each has a row of weights for every input, and then a row of biases. A rectifier follows all but the last, which
    /// gives, for each quantity, its components' logits, then their means, then the logarithms of their deviations.
    std::vector<Table> layers;

    Draw draw(std::span<const float> features, Random& random) const;
};

}  // namespace earscore
