// The runtime's layers against the sums that define them, at sizes that fill no vector.

#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "runtime/linear.h"
#include "runtime/sweep.h"

namespace earscore::runtime {
namespace {

Tensor drawn(const Shape& shape, float least = -1) {
    static std::mt19937 engine;
    const Tensor tensor(shape);
    for (float& value : tensor.values()) value = std::uniform_real_distribution<float>(least, 1)(engine);
    return tensor;
}

float& element(const Tensor& tensor, std::initializer_list<int> place) {
    std::ptrdiff_t offset = 0;
    for (int axis = 0; axis < tensor.rank(); ++axis) offset += place.begin()[axis] * tensor.strides[axis];
    return tensor.data()[offset];
}

Tensor attribute(const std::vector<float>& values) { return {{static_cast<int>(values.size())}, values}; }

TEST(Runtime, ALinearLayerOfAnySizeIsItsSums) {
    for (const auto& [rows, inputs, outputs] : {std::array{1, 1, 1}, {7, 13, 5}, {53, 33, 70}}) {
        const Tensor x = drawn({rows, inputs});
        const Tensor weights = drawn({inputs, outputs});
        const Tensor bias = drawn({outputs});
        const Tensor y = Linear(weights, bias)(x);
        for (int cell = 0; cell < rows * outputs; ++cell) {
            float sum = bias.data()[cell % outputs];
            for (int i = 0; i < inputs; ++i)
                sum += element(x, {cell / outputs, i}) * element(weights, {i, cell % outputs});
            EXPECT_NEAR(y.data()[cell], sum, 2e-3);
        }
    }
}

/// Three frames, `dilation` apart, and three columns.
Tensor convolved(const Tensor& x, const Tensor& weights, int dilation) {
    const Tensor y = filled(Tensor({x.shape[0], weights.shape[0], x.shape[2], x.shape[3]}), 0);
    for (int cell = 0; cell < y.size(); ++cell) {
        const auto along = [&](int axis) { return static_cast<int>(cell / y.strides[axis] % y.shape[axis]); };
        for (int tap = 0; tap < 9; ++tap) {
            const int frame = along(2) + (tap / 3 - 1) * dilation;
            const int column = along(3) + tap % 3 - 1;
            if (frame < 0 || frame >= x.shape[2] || column < 0 || column >= x.shape[3]) continue;
            for (int i = 0; i < x.shape[1]; ++i)
                y.data()[cell] +=
                    element(x, {along(0), i, frame, column}) * element(weights, {along(1), i, tap / 3, tap % 3});
        }
    }
    return y;
}

std::shared_ptr<const LineLayer> convolution(const Tensor& weights, float dilation, bool may_be_coarse) {
    const float sides = weights.shape[3] > 1 ? 1 : 0;
    const Node node{.kind = "Conv",
                    .inputs = {"x", "weights"},
                    .numbers = {{"dilations", attribute({dilation, 1})},
                                {"pads", attribute({dilation, sides, dilation, sides})},
                                {"rectified_input", attribute({1})}}};
    return line_layer(node, {.constants = {{"weights", weights}}}, may_be_coarse);
}

void expect_near(const Tensor& found, const Tensor& expected, float tolerance) {
    ASSERT_EQ(found.shape, expected.shape);
    const Tensor ordered = found.row_major();
    for (int cell = 0; cell < expected.size(); ++cell)
        EXPECT_NEAR(ordered.data()[cell], expected.data()[cell], tolerance);
}

TEST(Runtime, ACoarseLinearLayerIsNearAFineOneEvenAtItsLimits) {
    for (const int inputs : {64, 192}) {
        const Tensor x = drawn({13, inputs});
        const Tensor weights = drawn({inputs, 128});
        // Sums that are as large as can be, of either sign: of all the inputs, and of one pair.
        for (int output = 0; output < 4; ++output) {
            const Tensor column = filled(weights.sliced(1, output, 1), 0);
            const Tensor row = filled(x.sliced(0, output, 1), 0);
            filled(column.sliced(0, 0, output < 2 ? inputs : 2), output % 2 == 0 ? 1 : -1);
            filled(row.sliced(1, 0, output < 2 ? inputs : 2), output % 2 == 0 ? 1 : -1);
        }
        expect_near(Linear(weights, {}, false, true)(x), Linear(weights, {})(x), static_cast<float>(inputs) / 40);
    }
}

TEST(Runtime, ASweepIsItsLayersOneAfterAnother) {
    for (const int frames : {1, 3, 17}) {
        const Tensor x = drawn({2, 3, frames, 7});
        const Tensor first = drawn({5, 3, 3, 3});
        const Tensor second = drawn({5, 5, 3, 3});
        const Sweep sweep(
            {{convolution(first, 2, false), "x", "", "y"}, {convolution(second, 4, false), "y", "y", "z"}}, {"z"});
        const Tensor y = convolved(x, first, 2);
        const Tensor z = convolved(y, second, 4);
        combine(z, z, y, std::plus{});
        expect_near(sweep(Inputs({x})).front(), z, 5e-3F);
    }
}

TEST(Runtime, PassingOverZerosChangesNoSum) {
    for (const int channels : {48, 64}) {
        const Tensor x = drawn({1, channels, 4, 33});
        combine(x, x, x, [](float value, float) { return std::max(0.0F, value); });
        filled(x.sliced(3, 2, 1), 0);
        const Tensor weights = filled(Tensor({channels, channels, 3, 3}), 0);
        copy_into(weights.sliced(3, 1, 1), drawn({channels, channels, 3, 1}));
        for (const bool may_be_coarse : {false, true}) {
            const Sweep sweep({{convolution(weights.sliced(3, 1, 1), 2, may_be_coarse), "x", "", "y"}}, {"y"});
            expect_near(sweep(Inputs({x})).front(), convolved(x, weights, 2), may_be_coarse ? 0.3F : 3e-3F);
        }
    }
}

TEST(Runtime, CoarseSumsDoNotOverflowWhereInputsAndWeightsAgree) {
    const Tensor x = filled(Tensor({1, 40, 2, 5}), 1000);
    const Tensor weights = drawn({33, 40, 3, 3}, 0.9F);
    const Sweep sweep({{convolution(weights, 1, true), "x", "", "y"}}, {"y"});
    expect_near(sweep(Inputs({x})).front(), convolved(x, weights, 1), 4000);
}

std::shared_ptr<const LineLayer> intervals(const Tensor& weights) {
    return line_layer({.kind = "Intervals", .inputs = {"x", "weights"}}, {.constants = {{"weights", weights}}}, false);
}

Tensor times_toeplitz(const Tensor& x, const Tensor& weights) {
    const int columns = x.shape[3];
    const Tensor y = filled(Tensor(x.shape), 0);
    for (int cell = 0; cell < y.size(); ++cell) {
        const auto channel = static_cast<int>(cell / y.strides[1] % y.shape[1]);
        for (int from = 0, to = cell % columns; from < columns; ++from)
            y.data()[cell] += x.data()[cell - to + from] * element(weights, {to - from + columns - 1, channel});
    }
    return y;
}

TEST(Runtime, IntervalsAreAProductWithAToeplitzMatrix) {
    for (const int channels : {8, 16, 24}) {
        const Tensor x = drawn({1, channels, 1, 13});
        const Tensor weights = drawn({25, channels});
        const Sweep sweep({{intervals(weights), "x", "", "y"}}, {"y"});
        expect_near(sweep(Inputs({x})).front(), times_toeplitz(x, weights), 2e-3F);
    }
}

/// Adds each frame of `change` to an even frame of `x`, and the mean of its neighbours to each odd one.
Tensor interpolated(const Tensor& x, const Tensor& change) {
    const Tensor y(x.shape);
    for (int frame = 0; frame < x.shape[2]; ++frame) {
        const Tensor line = y.sliced(2, frame, 1);
        combine(line, change.sliced(2, frame / 2, 1),
                change.sliced(2, std::min((frame + 1) / 2, change.shape[2] - 1), 1),
                [](float earlier, float later) { return (earlier + later) / 2; });
    }
    combine(y, y, x, std::plus{});
    return y;
}

TEST(Runtime, LayersAtHalfTheFrameRateShareASweepWithTheOthers) {
    const auto layer = [](const std::string& kind) {
        return line_layer({.kind = kind, .inputs = {"x", "", "", "y"}, .numbers = {{"strides", attribute({2, 1})}}}, {},
                          false);
    };
    for (const int frames : {1, 2, 17, 40}) {
        const Tensor x = drawn({2, 3, frames, 7});
        const Tensor weights = drawn({3, 3, 3, 3});
        const Sweep sweep({{convolution(weights, 1, false), "x", "", "y"},
                           {layer("AveragePool"), "y", "", "even"},
                           {convolution(weights, 3, false), "even", "", "slow"},
                           {layer("Difference"), "slow", "even", "change"},
                           {layer("Interpolation"), "change", "y", "z"}},
                          {"z"});
        const Tensor y = convolved(x, weights, 1);
        const Tensor even = y.sliced(2, 0, (frames + 1) / 2, 2);
        const Tensor change = convolved(even, weights, 3);
        combine(change, change, even, std::minus{});
        expect_near(sweep(Inputs({x})).front(), interpolated(y, change), 5e-3F);
    }
}

}  // namespace
}  // namespace earscore::runtime
