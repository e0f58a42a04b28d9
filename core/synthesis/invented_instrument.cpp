#include "synthesis/invented_instrument.h"

#include <array>
#include <complex>
#include <numbers>

namespace earscore {
namespace {

constexpr double highest_frequency = 7400;
constexpr int most_partials = 48;

struct Formant {
    double hertz, width, gain;
};

/// What all notes of one instrument share.
struct Build {
    Instrument::Kind kind;
    double stiffness;   // the inharmonicity of middle C
    double excitation;  // where along the string it is struck; or 0.5 for a pipe that lacks even partials
    double slope;       // amplitude falls with the partial's number to this power
    double low_cut;     // hertz, below which the body hardly radiates
    double decay;       // nepers a second at middle C
    double noise;
    std::array<Formant, 4> formants;

    bool rings() const { return kind != Instrument::Kind::sustained; }
};

Build draw_build(Instrument::Kind kind, Random& random) {
    const bool piano = kind == Instrument::Kind::piano;
    const bool sustained = kind == Instrument::Kind::sustained;
    Build build{
        .kind = kind,
        .stiffness = sustained ? 0
                     : piano   ? random.log_uniform(2e-4, 6e-4)
                               : random.log_uniform(1e-5, 1.5e-4),
        .excitation = piano                              ? random.uniform(0.11, 0.14)
                      : sustained && random.chance(0.15) ? 0.5
                                                         : random.uniform(0.05, 0.3),
        .slope = sustained ? random.uniform(0.7, 2) : random.uniform(0.4, 1.2),
        .low_cut = random.log_uniform(60, sustained ? 350 : 200),
        .decay = piano ? random.log_uniform(0.5, 1.2) : random.log_uniform(0.8, 3),
        .noise = random.log_uniform(0.005, 0.08),
    };
    const double resonance = sustained ? 8 : 1.5;
    build.formants = {{{random.uniform(300, 850), random.uniform(60, 160), random.uniform(0, resonance)},
                       {random.uniform(900, 2200), random.uniform(80, 250), random.uniform(0, resonance)},
                       {random.uniform(2300, 3000), random.uniform(120, 400), random.uniform(0, resonance)},
                       {random.uniform(3000, 4200), random.uniform(150, 500), random.uniform(0, resonance)}}};
    return build;
}

double amplitude_of(const Build& build, int partial, double hertz, double brightness) {
    double body = 1;
    for (const Formant& formant : build.formants)
        body += formant.gain / (1 + std::pow((hertz - formant.hertz) / formant.width, 2));
    const double comb = 0.1 + std::abs(std::sin(std::numbers::pi * partial * build.excitation));
    return body * comb * std::pow(partial, -build.slope) / (1 + std::pow(hertz / brightness, 2)) /
           (1 + std::pow(build.low_cut / hertz, 3));
}

void add_partial(std::vector<float>& audio, double hertz, double amplitude, double decay, double phase) {
    constexpr int lanes = 16;  // independent oscillators, a sample apart, which the compiler vectorises
    const std::complex<double> turn(-decay / sample_rate, 2 * std::numbers::pi * hertz / sample_rate);
    const std::complex<float> step(std::exp(turn * double{lanes}));
    std::array<float, lanes> real{};
    std::array<float, lanes> imaginary{};
    for (int lane = 0; lane < lanes; ++lane) {
        const std::complex<float> start(std::polar(amplitude, phase) * std::exp(turn * (1.0 * lane)));
        real[lane] = start.real();
        imaginary[lane] = start.imag();
    }
    const int audible = static_cast<int>(std::min<double>(count(audio), 12 * sample_rate / (decay + 1e-3)));
    for (int at = 0; at + lanes <= audible; at += lanes) {
        for (int lane = 0; lane < lanes; ++lane) {
            audio[at + lane] += imaginary[lane];
            const float next = real[lane] * step.real() - imaginary[lane] * step.imag();
            imaginary[lane] = real[lane] * step.imag() + imaginary[lane] * step.real();
            real[lane] = next;
        }
    }
}

Sample build_note(const Build& build, int pitch, double dynamic, Random& random) {
    std::vector<float> audio(static_cast<std::size_t>(build.rings() ? 4 : 2) * sample_rate);
    const double fundamental = 440 * std::exp2((pitch - 69) / 12.0);
    // Strings are least stiff in the tenor: above it they are short, and below it thick.
    const double stiffness = build.stiffness * (std::exp2((pitch - 60) / 8.5) + 0.35 * std::exp2((28 - pitch) / 12.0));
    const double brightness = (build.rings() ? 350 + fundamental : 1500) * std::exp2(2.2 * dynamic);
    double loudest = 0;
    for (int partial = 1; partial <= most_partials; ++partial) {
        const double hertz = fundamental * partial * std::sqrt((1 + stiffness * partial * partial) / (1 + stiffness));
        if (hertz > highest_frequency) break;
        const double amplitude = amplitude_of(build, partial, hertz, brightness) * std::exp(random.normal(0.4));
        const double decay = build.rings()
                                 ? build.decay * (std::sqrt(fundamental / 260) + std::pow(hertz / 1300, 1.4)) *
                                       std::exp(random.normal(0.3))
                                 : 0;
        const double phase = build.rings() ? random.normal(0.6) : random.uniform(0, 2 * std::numbers::pi);
        // A prompt sound, and a weaker one that outlasts it and beats against it.
        add_partial(audio, hertz, amplitude, 2 * decay, phase);
        add_partial(audio, hertz * (1 + random.normal(0.0008)), amplitude * random.uniform(0.1, 0.35), decay / 2,
                    phase);
        loudest = std::max(loudest, amplitude);
    }
    const Seconds attack = build.rings() ? 0.002 : random.log_uniform(0.015, 0.08);
    double breath = 0;
    for (int i = 0; i < count(audio); ++i) {
        const Seconds time = 1.0 * i / sample_rate;
        if (!build.rings() || time < 0.3) {
            breath = std::lerp(random.uniform(-1, 1), breath, build.rings() ? 0.95 : 0.85);
            audio[i] +=
                static_cast<float>(breath * loudest * build.noise * (build.rings() ? 60 * std::exp(-time / 0.03) : 3));
        }
        audio[i] *= static_cast<float>(std::min(1.0, time / attack));
    }
    return {audio, pitch, dynamic};
}

}  // namespace

Instrument invent_instrument(Instrument::Kind kind, std::uint64_t seed) {
    Random random(seed);
    const Build build = draw_build(kind, random);
    const bool piano = kind == Instrument::Kind::piano;
    const int lowest = piano ? lowest_piano_key : random.between(34, build.rings() ? 45 : 60);
    Instrument instrument{kind};
    for (int pitch = lowest; pitch < lowest + (piano ? piano_keys : build.rings() ? 48 : 34); pitch += 3) {
        for (const double dynamic : {0.3, 0.75})
            instrument.samples.push_back(build_note(build, pitch, dynamic, random));
    }
    return instrument;
}

}  // namespace earscore
