#include "hearing/tuning.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "numeric/indices.h"

namespace earscore {
namespace {

constexpr int frames_summed = 12;
// From 250 Hz, where a bin is narrow enough, to 1250 Hz, above which a piano's partials run sharp.
constexpr int first_bin = 40;
constexpr int last_bin = 200;
constexpr float strong_partial = 0.01F * frames_summed;  // 20 dB below the level
constexpr float foot_of_a_hump = 0.05F;

}  // namespace

void TuningMeter::push(std::span<const float> magnitudes, float level) {
    for (int bin = 0; bin < count(powers_); ++bin) powers_[bin] += magnitudes[bin] * magnitudes[bin] / (level * level);
    if (++frames_ < frames_summed) return;
    detuning_ += detuning_of(powers_);
    powers_ = {};
    frames_ = 0;
}

std::complex<double> TuningMeter::detuning_of(Powers powers) {
    std::complex<double> detuning;
    while (true) {
        const int top = first_bin + argmax(std::span(powers).subspan(first_bin, last_bin - first_bin));
        if (!(powers[top] > strong_partial)) return detuning;
        const float foot = foot_of_a_hump * powers[top];
        int from = top;
        int to = top;
        while (from > 0 && powers[from] > foot) --from;
        while (to + 1 < count(powers) && powers[to] > foot) ++to;
        double power = 0;
        double moment = 0;
        for (int bin = from; bin <= to; ++bin) {
            power += powers[bin];
            moment += bin * static_cast<double>(powers[bin]);
            powers[bin] = 0;
        }
        const double semitones = 12 * std::log2(moment / power * hertz_a_bin / 440);
        detuning += std::polar(std::sqrt(power), 2 * std::numbers::pi * semitones);
    }
}

double TuningMeter::cents() const { return 50 * std::arg(detuning_ + detuning_of(powers_)) / std::numbers::pi; }

}  // namespace earscore
