#include "simulation/distractors.h"

#include <array>
#include <cmath>
#include <numbers>

#include "earscore/hearing.h"
#include "numeric/rounding.h"

namespace earscore {
namespace {

/// A burst of noise; `memory` near 1 makes it dull.
void knock(Sound& sound, Seconds time, double gain, double memory, Seconds decay, Random& random) {
    const int start = nearest(time * hearing_rate);
    const double fade = std::exp(-1 / (decay * hearing_rate));
    double filtered = 0;
    for (int i = start; i < std::min(count(sound), start + nearest(5 * decay * hearing_rate)); ++i) {
        filtered = std::lerp(random.uniform(-1, 1), filtered, memory);
        gain *= fade;
        if (i >= 0) sound[i] += static_cast<float>(gain * filtered);
    }
}

class Resonator {
public:
    double pass(double value, double hertz) {
        constexpr double radius = 0.975;
        const double out = value + 2 * radius * std::cos(2 * std::numbers::pi * hertz / hearing_rate) * last_ -
                           radius * radius * earlier_;
        earlier_ = last_;
        return last_ = out;
    }

private:
    double last_ = 0, earlier_ = 0;
};

}  // namespace

Sound action_noise(const Performance& performance, int samples, Random& random) {
    Sound noise(samples);
    const double dullness = 1 - random.log_uniform(0.02, 0.3);
    for (const Note& note : performance.notes) {
        knock(noise, note.onset - random.uniform(0, 0.02), note.velocity / 64.0, dullness, 0.012, random);
        knock(noise, note.offset, random.uniform(0, 0.4), dullness, 0.012, random);
    }
    for (const Pedal& span : performance.pedal) {
        for (const Seconds time : {span.down, span.up}) knock(noise, time, random.uniform(0, 4), 0.985, 0.04, random);
    }
    return noise;
}

Sound drumming(const Instrument& kit, int samples, Random& random) {
    std::vector<Note> hits;
    const Seconds pulse = random.log_uniform(0.12, 0.6);
    for (int drum = random.between(1, 4); drum > 0; --drum) {
        const int pitch = random.pick(kit.samples).pitch;
        const double density = random.uniform(0.15, 0.7);
        for (int step = 0; step * pulse * hearing_rate < samples; ++step) {
            if (random.chance(density))
                hits.push_back({step * pulse, step * pulse + 2, pitch, random.between(60, 120)});
        }
    }
    Sound sound(samples);
    play_notes(hits, kit, {.tuning = random.normal(1.5), .treble_gain = 0}, random, sound);
    return sound;
}

Sound talking(int samples, Random& random) {
    Sound sound(samples);
    const double voice = random.log_uniform(95, 240);
    const auto draw_target = [&] {
        return std::array{voice * std::exp(random.normal(0.22)), random.uniform(300, 800), random.uniform(900, 2300)};
    };
    std::array<Resonator, 2> formants;
    double phase = 0;
    for (int start = 0; start < samples;) {
        const int length = nearest(random.uniform(0.08, 0.25) * hearing_rate);
        const auto from = draw_target();
        const auto to = draw_target();
        knock(sound, 1.0 * start / hearing_rate, random.uniform(0, 1.5), 0, random.uniform(0.004, 0.03), random);
        for (int i = 0; i < std::min(length, samples - start); ++i) {
            const double progress = 1.0 * i / length;
            phase += std::lerp(from[0], to[0], progress) / hearing_rate;
            const double pulse = phase >= 1 ? std::sin(std::numbers::pi * progress) : 0;
            phase -= std::floor(phase);
            sound[start + i] += static_cast<float>(formants[0].pass(pulse, std::lerp(from[1], to[1], progress)) +
                                                   formants[1].pass(pulse, std::lerp(from[2], to[2], progress)));
        }
        start += length + (random.chance(0.2) ? nearest(random.uniform(0.1, 1) * hearing_rate) : 0);
    }
    return sound;
}

Sound crackle(int samples, Random& random) {
    Sound sound(samples);
    const Seconds length = 1.0 * samples / hearing_rate;
    const Seconds decay = random.log_uniform(0.0003, 0.008);
    for (int click = nearest(length * random.log_uniform(2, 200)); click > 0; --click)
        knock(sound, random.uniform(0, length), std::exp(random.normal(0.9)), random.uniform(0, 0.8), decay, random);
    return sound;
}

}  // namespace earscore
