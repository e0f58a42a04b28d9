#pragma once

// The loops that take a network's time, compiled for each set of vector instructions.
//
// Products are of integers, of which a processor multiplies two or four times as many at once as of floats. Each row of
// inputs, and each output's weights, are scaled to a fixed length. No sum can exceed the product of those lengths, so
// none overflows, and a network needs no calibration. A row's result does not depend on any other row.

#include <array>
#include <cstdint>
#include <span>

namespace earscore::runtime {

enum class Grain {
    fine,    ///< 16 bits, summed in 32
    coarse,  ///< 8 bits, summed in 16; for inputs that are never negative
    raised,  ///< the same for any inputs, which are raised by `raised_zero`; the sums start as much lower
};
inline constexpr int raised_zero = 128;

/// Two neighbouring inputs, or their weights, as the grain's instruction takes them.
using Pair = std::int32_t;

/// The length that rows of the fine grain, and their weights, are scaled to.
inline constexpr float fine_length = 32000;

/// Rows of inputs times a matrix of weights: see matrix.h.
struct Term {
    const Pair* rows;
    const float* row_units;
    const Pair* weights;
    const float* column_units;
    const Pair* starts;  ///< of sums in 16 bits: one vector for each vector of weights
};

/// A sum of terms of one size.
struct Product {
    Grain grain;
    std::span<const Term> terms;  ///< at least one
    int rows;
    int pairs;  ///< in a row of inputs
    int columns;
    const float* bias;    ///< padded as the columns' units are
    const float* addend;  ///< laid out as `out` is; or none
    bool is_rectified;
    float* out;
    int row_step = 1;  ///< each term takes one row of inputs in so many
};

/// One line's terms of a convolution over three frames, which go to three different lines. Most rectified inputs are
/// zero, and with all three terms in hand it pays to pass over those one by one.
struct Spread {
    Grain grain;
    const Pair* rows;
    const float* row_units;
    int row_count;
    int pairs;            ///< in a row of inputs
    int columns;          ///< whole vectors of weights
    const Pair* weights;  ///< (chunks, pairs, 3 terms, the vectors of a chunk, lanes)
    std::array<const float*, 3> column_units;
    const float* bias;
    float* begun;      ///< gets the bias and the first term, once its earlier sums have gone into `out`
    float* continued;  ///< the second is added to it
    const float* addend;
    bool is_rectified;
    float* out;  ///< gets the sums of `begun`, the third term and the addend
};
inline constexpr int most_spread_pairs = 64;
constexpr int spread_chunk(int vectors) {
    return vectors % 4 == 0 ? 4 : vectors % 3 == 0 ? 3 : vectors % 2 == 0 ? 2 : 1;
}

/// For each channel, every column's sum over all columns, weighted by their distance.
struct IntervalSums {
    const float* line;  ///< (columns, channels); the channels are a multiple of `interval_channel_step`
    int columns;
    int channels;
    /// (channels / group, 2 * columns + interval_block, group): those of distance `i - columns + 1`, and of one less.
    const Pair* weights;
    const float* units;  ///< of each channel's weights
    Pair* scratch;       ///< as large as the line
    float* out;
};
inline constexpr int interval_channel_step = 8;
inline constexpr int interval_block = 8;  // columns at once; the piano's keys are a multiple of it
constexpr int interval_group(int lanes, int channels) { return channels % lanes == 0 ? lanes : interval_channel_step; }

struct Kernels {
    int lanes;  ///< floats in a vector
    bool has_coarse_grain;

    /// Scales each row of `width` values to `length` and rounds it. `units` are what 1 then stands for.
    void (*quantise)(Grain grain, std::span<const float> values, int width, float length, Pair* rows, float* units);
    void (*multiply)(const Product& product);
    void (*spread)(const Spread& line);
    void (*sum_intervals)(const IntervalSums& sums);
    /// One step of an LSTM, from its four gates in ONNX's order, which it overwrites.
    void (*remember)(float* gates, std::span<float> cells, float* hidden);

    // These work in place, on rows that take turns at `widths`, or are of the gain's length.
    void (*sigmoid)(std::span<float> values);
    void (*softmax)(std::span<float> values, std::span<const int> widths);
    void (*normalise)(std::span<float> values, std::span<const float> gain, const float* bias, float epsilon);
};

/// For the best instructions that the processor has, or that the variable EARSCORE_INSTRUCTIONS allows.
const Kernels& kernels();

}  // namespace earscore::runtime
