#include "simulation/mixture_network.h"

#include <utility>

namespace earscore {
namespace {

std::vector<float> apply_layer(const Table& layer, std::span<const float> inputs) {
    const auto biases = layer[layer.rows() - 1];
    std::vector<float> outputs(biases.begin(), biases.end());
    for (int input = 0; input < count(inputs); ++input) {
        const float value = inputs[input];
        if (value == 0) continue;
        std::ranges::transform(outputs, layer[input], outputs.begin(),
                               [value](float sum, float weight) { return sum + value * weight; });
    }
    return outputs;
}

float draw_from(std::span<const float> mixture, Random& random) {
    constexpr int components = MixtureNetwork::components;
    constexpr double farthest = 3;  // deviations
    std::array<double, components> shares{};
    double total = 0;
    for (int i = 0; i < components; ++i) total += shares.at(i) = std::exp(mixture[i]);
    int chosen = 0;
    double left = random.uniform(0, total);
    while (chosen + 1 < components && (left -= shares.at(chosen)) > 0) ++chosen;
    return static_cast<float>(mixture[components + chosen] + std::exp(mixture[2 * components + chosen]) *
                                                                 std::clamp(random.normal(1), -farthest, farthest));
}

}  // namespace

MixtureNetwork::Draw MixtureNetwork::draw(std::span<const float> features, Random& random) const {
    std::vector<float> values = apply_layer(layers.front(), features);
    for (const Table& layer : std::span(layers).subspan(1)) {
        for (float& value : values) value = std::max(value, 0.0F);
        values = apply_layer(layer, values);
    }
    Draw drawn{};
    constexpr std::size_t size = std::size_t{3} * components;
    for (std::size_t i = 0; i < drawn.size(); ++i)
        drawn.at(i) = draw_from(std::span(values).subspan(i * size, size), random);
    return drawn;
}

}  // namespace earscore
