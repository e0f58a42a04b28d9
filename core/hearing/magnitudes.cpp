// The samples are read as half as many complex points, which go through passes of radix 4 and one of radix 5. Every
// pass reads its points in order, with real and imaginary parts apart, so the compiler gives it vectors on any
// processor. The bins come out with the digits of their numbers reversed.

#include "hearing/magnitudes.h"

#include <array>
#include <cmath>
#include <numbers>
#include <vector>

namespace earscore {
namespace {

/// Without the checks for infinity that keep `std::complex` from being vectorised.
struct Point {
    float real, imaginary;

    Point operator+(Point other) const { return {real + other.real, imaginary + other.imaginary}; }
    Point operator-(Point other) const { return {real - other.real, imaginary - other.imaginary}; }
    Point operator*(float factor) const { return {real * factor, imaginary * factor}; }
    Point operator*(Point other) const {
        return {real * other.real - imaginary * other.imaginary, real * other.imaginary + imaginary * other.real};
    }
    Point over_i() const { return {imaginary, -real}; }
};

Point clockwise(double turns) {
    const double angle = 2 * std::numbers::pi * turns;
    return {static_cast<float>(std::cos(angle)), static_cast<float>(-std::sin(angle))};
}

template <int length>
struct Points {
    std::array<float, length> real, imaginary;

    Point operator[](int at) const { return {real[at], imaginary[at]}; }
    void set(int at, Point point) {
        real[at] = point.real;
        imaginary[at] = point.imaginary;
    }
};

template <int length>
struct Plan {
    static constexpr int fifth = length / 5;
    static constexpr int quarter = length / 4;

    Plan() {
        for (int step = 1; step < fifth; step *= 4) {
            Points<length>& pass = twiddles.emplace_back();
            for (int at = 0; at < length; ++at) {
                const int part = at / quarter;
                pass.set(at, clockwise(1.0 * part * (at % quarter - at % step) / length));
            }
        }
        for (int bin = 0; bin < length; ++bin) {
            int reversed = 0;
            for (int step = 1; step < fifth; step *= 4) reversed = 4 * reversed + bin / step % 4;
            places[bin] = bin - bin % fifth + reversed;
            odd_delays.set(bin, clockwise(0.5 * bin / length));
        }
    }

    std::vector<Points<length>> twiddles;  // for each pass of radix 4
    std::array<int, length> places{};
    Points<length> odd_delays{};
};

template <int length>
[[gnu::noinline]] void pass_of_four(const Points<length>& in, const Points<length>& twiddles,
                                    Points<length>& __restrict out) {
    constexpr int quarter = length / 4;
    for (int at = 0; at < quarter; ++at) {
        const Point even_sum = in[at] + in[at + 2 * quarter];
        const Point even_gap = in[at] - in[at + 2 * quarter];
        const Point odd_sum = in[at + quarter] + in[at + 3 * quarter];
        const Point odd_gap = (in[at + quarter] - in[at + 3 * quarter]).over_i();
        out.set(4 * at, even_sum + odd_sum);
        out.set(4 * at + 1, (even_gap + odd_gap) * twiddles[at + quarter]);
        out.set(4 * at + 2, (even_sum - odd_sum) * twiddles[at + 2 * quarter]);
        out.set(4 * at + 3, (even_gap - odd_gap) * twiddles[at + 3 * quarter]);
    }
}

template <int length>
void pass_of_five(Points<length>& points) {
    constexpr int fifth = length / 5;
    const Point once = clockwise(-0.2);
    const Point twice = clockwise(-0.4);
    for (int at = 0; at < fifth; ++at) {
        const auto own = [&](int part) { return points[at + part * fifth]; };
        const Point outer_sum = own(1) + own(4);
        const Point inner_sum = own(2) + own(3);
        const Point outer_gap = (own(1) - own(4)).over_i();
        const Point inner_gap = (own(2) - own(3)).over_i();
        const Point first = own(0) + outer_sum * once.real + inner_sum * twice.real;
        const Point second = own(0) + outer_sum * twice.real + inner_sum * once.real;
        const Point first_gap = outer_gap * once.imaginary + inner_gap * twice.imaginary;
        const Point second_gap = outer_gap * twice.imaginary - inner_gap * once.imaginary;
        points.set(at, own(0) + outer_sum + inner_sum);
        points.set(at + fifth, first + first_gap);
        points.set(at + 2 * fifth, second + second_gap);
        points.set(at + 3 * fifth, second - second_gap);
        points.set(at + 4 * fifth, first - first_gap);
    }
}

}  // namespace

template <int size>
void find_magnitudes(std::span<const float> samples, std::span<float> magnitudes) {
    constexpr int length = size / 2;
    static const Plan<length> plan;
    std::array<Points<length>, 2> room{};
    auto* points = &room.front();
    auto* spare = &room.back();
    for (std::size_t at = 0; at < length; ++at)
        points->set(static_cast<int>(at), {samples[2 * at], samples[2 * at + 1]});
    for (const Points<length>& twiddles : plan.twiddles) {
        pass_of_four(*points, twiddles, *spare);
        std::swap(points, spare);
    }
    pass_of_five(*points);

    Points<length>& bins = *spare;
    for (int bin = 0; bin < length; ++bin) bins.set(bin, (*points)[plan.places[bin]]);
    // A bin and its mirror image tell the even samples' spectrum from the odd ones'.
    for (int bin = 1; bin < length; ++bin) {
        const Point mirror{bins.real[length - bin], -bins.imaginary[length - bin]};
        const Point both = bins[bin] + mirror + (bins[bin] - mirror).over_i() * plan.odd_delays[bin];
        magnitudes[bin] = std::sqrt(both.real * both.real + both.imaginary * both.imaginary) / 2;
    }
    magnitudes[0] = std::abs(bins.real[0] + bins.imaginary[0]);
    magnitudes[length] = std::abs(bins.real[0] - bins.imaginary[0]);
}

template void find_magnitudes<640>(std::span<const float>, std::span<float>);
template void find_magnitudes<2560>(std::span<const float>, std::span<float>);

}  // namespace earscore
