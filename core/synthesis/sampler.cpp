#include "synthesis/sampler.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "earscore/error.h"
#include "hearing/filter_bank.h"
#include "numeric/rounding.h"
#include "synthesis/sound.h"

namespace earscore {
namespace {

constexpr int block = 32;  // samples between updates of gain and pitch
constexpr int lowest_undamped_key = 90;
constexpr double standard_rms = 0.1;

std::vector<double> envelope(std::span<const float> audio, int hop) {
    std::vector<double> levels;
    for (int at = 0; at + hop <= count(audio); at += hop) levels.push_back(rms(audio.subspan(at, hop)));
    return levels;
}

struct KeyCharacter {
    double detuning = 0;
    double gain = 1;
    double damping = 1;
    int borrowing = 0;
};

/// One note as it is about to be played.
struct Stroke {
    const Sample* sample = nullptr;
    Note note;
    double transposition = 0;  // semitones
    double gain = 1;
    double damping = 0;
    double smoothing = 0;  // coefficient of a one-pole low-pass filter
    Seconds release = 0;
    Seconds attack = 0;
    Seconds skip = 0;  // of the sample's start
    double slide = 0;  // semitones away at the onset
    Seconds glide = 0.03;
    double vibrato = 0;
    double vibrato_rate = 0;
    double wander = 0;
    double wander_phase = 0;
    double tremolo = 0;  // nepers, in step with the vibrato
    double swell = 0;    // nepers a second
    bool loops = false;

    double gain_at(Seconds time) const {
        const Seconds released = std::max(0.0, time - (note.offset - note.onset));
        const double rise = attack > 0 ? std::min(1.0, time / attack) : 1;
        const double pulse = loops ? tremolo * std::sin(2 * std::numbers::pi * vibrato_rate * time + wander_phase) : 0;
        return gain * rise * std::exp(pulse + swell * std::min(time, 1.5) - damping * time - released / release);
    }

    double speed_at(Seconds time) const {
        double semitones = transposition;
        if (loops) {
            semitones += slide * std::exp(-time / glide) + wander * std::sin(wander_phase + vibrato_rate * time) +
                         vibrato * std::min(1.0, time / 0.25) * std::sin(2 * std::numbers::pi * vibrato_rate * time);
        }
        return std::exp2(semitones / 12) * sample_rate / hearing_rate;
    }
};

void sound(const Stroke& stroke, std::span<float> out) {
    const Sample& sample = *stroke.sample;
    const int start = nearest(stroke.note.onset * hearing_rate);
    const int end = std::min(count(out), nearest((stroke.note.offset + 6 * stroke.release) * hearing_rate));
    const auto smoothing = static_cast<float>(stroke.smoothing);
    double position = std::min(stroke.skip * sample_rate, static_cast<double>(sample.loop_start));
    double direction = 1;
    float filtered = 0;
    auto gain = static_cast<float>(stroke.gain_at(0));
    for (int first = start; first < end; first += block) {
        const Seconds time = static_cast<Seconds>(first + block - start) / hearing_rate;
        const double speed = stroke.speed_at(time);
        if (!stroke.loops && position + speed * block + 2 >= count(sample.audio)) return;
        const float slope = (static_cast<float>(stroke.gain_at(time)) - gain) / block;
        for (int at = first; at < std::min(first + block, end); ++at) {
            const int index = static_cast<int>(position);
            const auto between = static_cast<float>(position - index);
            const float value = sample.audio[index] + between * (sample.audio[index + 1] - sample.audio[index]);
            filtered = value * (1 - smoothing) + smoothing * filtered;
            if (at >= 0) out[at] += gain * filtered;
            gain += slope;
            position += direction * speed;
            if (const int turn = direction > 0 ? sample.loop_end : sample.loop_start;
                stroke.loops && direction * (position - turn) > 0) {
                position = 2 * turn - position;
                direction = -direction;
            }
        }
    }
}

const Sample& choose_sample(const Instrument& instrument, int pitch, double dynamic) {
    return *std::ranges::min_element(instrument.samples, {}, [&](const Sample& sample) {
        return std::abs(sample.pitch - pitch) + 5 * std::abs(sample.dynamic - dynamic);
    });
}

void bow_or_blow(Stroke& stroke, const Note* before, const Voicing& voicing, Random& random) {
    stroke.loops = true;
    stroke.transposition += random.normal(0.12 * voicing.unevenness);
    stroke.vibrato = voicing.vibrato * random.uniform(0.3, 1);
    stroke.vibrato_rate = random.uniform(4.5, 7);
    stroke.glide = voicing.glide;
    stroke.wander = random.normal(voicing.wander);
    stroke.wander_phase = random.uniform(0, 2 * std::numbers::pi);
    stroke.tremolo = stroke.vibrato * random.uniform(0, 0.6);
    stroke.swell = random.normal(0.4 * voicing.unevenness);
    const bool follows = before && before->pitch != stroke.note.pitch && stroke.note.onset - before->offset < 0.05;
    if (follows && random.chance(voicing.legato)) {
        stroke.skip = random.uniform(0.05, 0.3);
        stroke.attack = random.uniform(0.01, 0.06);
        const int farthest = voicing.wander > 0.08 ? 5 : 2;  // a singer slides further than a player
        if (random.chance(0.4 + 2 * voicing.wander))
            stroke.slide = std::clamp(before->pitch - stroke.note.pitch, -farthest, farthest) * random.uniform(0, 0.8);
    } else if (random.chance(0.3 * voicing.unevenness + 2 * voicing.wander)) {
        stroke.attack = random.uniform(0.01, 0.1);
        stroke.slide = -random.uniform(0, 0.8 + 6 * voicing.wander);
    }
}

}  // namespace

Sample::Sample(std::span<const float> recording, int pitch, double dynamic) : pitch(pitch), dynamic(dynamic) {
    constexpr int hop = sample_rate / 50;
    const auto magnitude = [](float value) { return std::abs(value); };
    if (count(recording) < 4 * hop) throw Error("the sample is too short");
    const float peak = std::abs(*std::ranges::max_element(recording, {}, magnitude));
    if (peak < 1e-5F) throw Error("the sample is silent");
    // Loose samples begin with silence or finger noise; the attack is where the sound first nears its peak.
    const auto attack = std::ranges::find_if(recording, [&](float value) { return std::abs(value) > 0.12F * peak; });
    audio.assign(attack - std::min<std::ptrdiff_t>(attack - recording.begin(), sample_rate / 250), recording.end());
    audio.resize(std::max(count(audio), 8 * hop));

    const std::vector<double> levels = envelope(audio, hop);
    const int loudest = argmax(levels);
    const int from = std::min(loudest, count(levels) - 5) * hop;
    const double scale = standard_rms / rms(std::span(audio).subspan(from, std::size_t{5} * hop));
    const double fade = std::min(count(audio) / 4, sample_rate / 2);
    for (int i = 0; i < count(audio); ++i) {
        audio[i] *= static_cast<float>(scale * std::min({1.0, (i + 1) / 32.0, (count(audio) - i) / fade}));
    }

    int last_strong = count(levels) * 3 / 4 - 1;
    while (last_strong > 4 && levels[last_strong] < 0.45 * levels[loudest]) --last_strong;
    const auto crest = [&](int frame) {
        return frame * hop + argmax(std::span(audio).subspan(std::size_t{hop} * frame, hop));
    };
    loop_start = crest(std::max(1, last_strong / 3));
    loop_end = crest(last_strong);
}

void play_notes(std::span<const Note> notes, const Instrument& instrument, const Voicing& voicing, Random& random,
                std::span<float> out) {
    const double uneven = voicing.unevenness;
    std::array<KeyCharacter, 128> keys;
    for (KeyCharacter& key : keys) {
        key = {random.normal(0.05 * uneven), std::exp(random.normal(0.3 * uneven)),
               std::exp(random.normal(0.6 * uneven)), voicing.borrowing + nearest(random.normal(uneven))};
    }
    const Note* before = nullptr;
    for (const Note& note : notes) {
        const KeyCharacter& key = keys.at(note.pitch);
        const double dynamic = note.velocity / 127.0;
        const double height = (note.pitch - 64) / 44.0;
        const Sample& sample =
            choose_sample(instrument, note.pitch + key.borrowing, dynamic + random.normal(0.1 * uneven));
        const double cutoff = 440 * std::exp2((note.pitch - 69) / 24.0 + 5 * dynamic - 1);
        Stroke stroke{
            .sample = &sample,
            .note = note,
            .transposition =
                note.pitch - sample.pitch + voicing.tuning + key.detuning + voicing.stretch * std::pow(height, 3),
            .gain = voicing.gain * key.gain * std::pow(dynamic * 1.27, voicing.velocity_curve) *
                    std::pow(10, voicing.treble_gain * (height > 0 ? height : height / 4) / 20),
            .damping = voicing.damping * key.damping,
            .smoothing = voicing.mellowness * std::exp(-2 * std::numbers::pi * cutoff / hearing_rate),
            .release = voicing.release * std::exp2(-height),
        };
        if (instrument.kind == Instrument::Kind::piano && note.pitch >= lowest_undamped_key) stroke.release = 0.35;
        if (instrument.kind == Instrument::Kind::sustained) bow_or_blow(stroke, before, voicing, random);
        sound(stroke, out);
        before = &note;
    }
}

}  // namespace earscore
