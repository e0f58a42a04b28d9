#include "simulation/studio.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "augmentation/acoustics.h"
#include "augmentation/drawn_passage.h"
#include "hearing/filter_bank.h"
#include "numeric/rounding.h"
#include "simulation/distractors.h"
#include "simulation/sound_effects.h"

namespace earscore {
namespace {

/// Moves a part by octaves to where the instrument has samples, and drops what is still far outside.
void fit_range(Performance& part, const Instrument& instrument, Random& random) {
    if (part.notes.empty()) return;
    const auto [lowest, highest] = std::ranges::minmax_element(instrument.samples, {}, &Sample::pitch);
    const int low = std::max(lowest->pitch - 2, lowest_piano_key);
    const int high = std::min(highest->pitch + 2, lowest_piano_key + piano_keys - 1);
    const int centre = random.pick(part.notes).pitch;
    int shift = random.chance(0.25) ? 12 * random.between(-1, 1) : 0;
    while (centre + shift > high - 4) shift -= 12;
    while (centre + shift < low + 4) shift += 12;
    for (Note& note : part.notes) note.pitch += shift;
    std::erase_if(part.notes, [&](const Note& note) { return note.pitch < low || note.pitch > high; });
}

void perform(TrainingClip& clip, Performance part, const Instrument& instrument, double tuning, Random& random) {
    if (clip.opening) part = excerpt(part, *clip.opening, clip.length());
    const double force = random.uniform(0.8, 1.2);
    for (Note& note : part.notes)
        note.velocity = std::clamp(nearest(note.velocity * force + random.normal(3)), 12, 127);
    if (instrument.kind != Instrument::Kind::piano) fit_range(part, instrument, random);
    Voicing voicing = draw_voicing(instrument.kind, random);
    voicing.tuning = tuning;
    play_notes(sustained_notes(part), instrument, voicing, random, clip.audio);
    if (random.chance(0.07)) {  // unisons out of tune, or two players to a part
        voicing.tuning += random.normal(0.12);
        voicing.gain = random.uniform(0.3, 0.8);
        play_notes(sustained_notes(part), instrument, voicing, random, clip.audio);
    }
    clip.parts.push_back(std::move(part));
}

void add_string_resonance(TrainingClip& clip, const Sound& response, Random& random) {
    Sound undamped(clip.audio.size());
    const auto sample_at = [&](Seconds time) { return std::clamp(nearest(time * hearing_rate), 0, count(undamped)); };
    for (const Pedal& span : clip.parts.back().pedal) {
        const int from = sample_at(span.down);
        const int to = sample_at(span.up);
        for (int i = from; i < to; ++i) {
            undamped[i] =
                clip.audio[i] * std::min({1.0F, static_cast<float>(i - from) / 800, static_cast<float>(to - i) / 800});
        }
    }
    if (rms(undamped) == 0) return;
    mix_in(clip.audio, convolve(undamped, response), rms(undamped) * random.log_uniform(0.08, 0.4));
}

void play_keyboard(TrainingClip& clip, const Studio& studio, const Instrument& instrument, double tuning,
                   Random& random) {
    const Performance& piece = random.pick(studio.keyboard_music);
    DrawnPassage passage = draw_passage(piece, clip.length(), random);
    if (random.chance(0.06)) passage.transposition += random.chance(0.5) ? 12 : -12;
    const bool piano = instrument.kind == Instrument::Kind::piano;
    if (!piano) passage.speed *= 0.7;
    Performance part = passage.of(piece, clip.length(), piano ? 1.5 : 0);
    if (!piano || random.chance(0.12)) part.pedal.clear();
    if (!piano) std::erase_if(part.notes, [&](const Note& note) { return note.offset - note.onset < 0.07; });
    perform(clip, std::move(part), instrument, tuning, random);
    if (random.chance(0.4)) {
        mix_in(clip.audio, action_noise(clip.parts.back(), count(clip.audio), random),
               rms(clip.audio) * random.log_uniform(0.02, 0.2));
    }
    if (piano && random.chance(0.4)) add_string_resonance(clip, studio.string_resonance, random);
}

void play_ensemble(TrainingClip& clip, const Studio& studio, double tuning, Random& random) {
    const auto& lines = random.pick(studio.ensemble_music);
    DrawnPassage passage = draw_passage(lines.front(), clip.length(), random);
    passage.speed *= random.log_uniform(0.7, 1.7);
    const int soloist = random.between(0, count(lines) - 1);
    const double company = random.chance(0.3) ? 0 : random.uniform(0.5, 1.3);
    for (int line = 0; line < count(lines); ++line) {
        if (line != soloist && !random.chance(company)) continue;
        Performance part = passage.of(lines[line], clip.length(), 2);
        const int dynamic = random.between(55, 100);
        const double detachment = random.chance(0.15) ? random.uniform(0, 0.6) : 0;
        for (int i = 0; i < count(part.notes); ++i) {
            Note& note = part.notes[i];
            const bool repeats = i + 1 < count(part.notes) && part.notes[i + 1].pitch == note.pitch;
            const Seconds breath = repeats || random.chance(0.25) ? random.uniform(0.03, 0.12) : 0;
            note.onset += random.normal(0.02);
            note.offset = std::max(note.onset + 0.07, note.offset - breath - detachment * (note.offset - note.onset));
            note.velocity = dynamic + nearest(random.normal(6));
        }
        sort_notes(part.notes);
        perform(clip, std::move(part), random.pick(random.chance(0.1) ? studio.guitars : studio.sustained),
                tuning + random.normal(0.05), random);
    }
}

void add_distractors(TrainingClip& clip, const Studio& studio, Random& random) {
    const bool alone = clip.parts.empty();
    const int samples = count(clip.audio);
    const double level = alone ? 0.08 : rms(clip.audio);
    if (random.chance(alone ? 0.5 : 0.05))
        mix_in(clip.audio, drumming(random.pick(studio.drums), samples, random), level * random.log_uniform(0.1, 1));
    if (random.chance(alone ? 0.25 : 0.04))
        mix_in(clip.audio, talking(samples, random), level * random.log_uniform(0.03, 0.5));
    if (random.chance(alone ? 0.3 : 0.04))
        mix_in(clip.audio, crackle(samples, random), level * random.log_uniform(0.02, alone ? 1 : 0.3));
}

}  // namespace

Voicing draw_voicing(Instrument::Kind kind, Random& random) {
    const bool piano = kind == Instrument::Kind::piano;
    return {
        .stretch = piano ? random.uniform(-0.08, 0.2) : 0,
        .unevenness = random.uniform(0.1, 1),
        .borrowing = random.chance(0.6) ? random.between(-5, 5) : 0,
        .treble_gain = random.uniform(piano ? -14 : -6, 2),
        .velocity_curve = random.uniform(1.4, 2.4),
        .damping = random.chance(0.5) && kind != Instrument::Kind::sustained ? random.uniform(0, 0.9) : 0,
        .mellowness = random.chance(0.6) ? random.uniform(0, 1) : 0,
        .release = random.log_uniform(0.015, piano ? 0.11 : 0.07),
        .vibrato = random.chance(0.55) ? random.log_uniform(0.08, 0.9) : 0,
        .wander = random.chance(0.25) ? random.uniform(0.08, 0.22) : random.uniform(0, 0.05),
        .glide = random.log_uniform(0.015, 0.06),
        .legato = random.uniform(0, 1),
    };
}

Performance strumming(Seconds length, Random& random) {
    const std::array<std::vector<int>, 5> chords{{{0, 4, 7}, {0, 3, 7}, {0, 4, 7, 10}, {0, 3, 7, 10}, {0, 4, 7, 11}}};
    const Seconds pulse = random.log_uniform(0.14, 0.5);
    const double density = random.uniform(0.4, 1);
    Performance part;
    std::vector<int> shape;
    std::size_t ringing = 0;
    for (int step = -2; step * pulse < length; ++step) {
        if (shape.empty() || random.chance(0.15)) {
            const std::vector<int>& chord = random.pick(chords);
            const int root = random.between(0, 11);
            const int fret = random.between(0, 8);
            shape.clear();
            for (int pitch : {40, 45, 50, 55, 59, 64}) {
                for (pitch += fret; std::ranges::count(chord, modulo(pitch - root, 12)) == 0;) ++pitch;
                if (shape.empty() || pitch > shape.back()) shape.push_back(pitch);
            }
        } else if (!random.chance(density)) {
            continue;
        }
        Seconds time = step * pulse + random.normal(0.01);
        for (; ringing < part.notes.size(); ++ringing)
            part.notes[ringing].offset = std::min(part.notes[ringing].offset, time);
        const Seconds gap = random.log_uniform(0.003, 0.018);
        const Seconds held = random.chance(0.3) ? random.uniform(0.08, 0.3) : 3;
        const int strings = random.between(2, count(shape));
        const int first = random.between(0, count(shape) - strings);
        for (int i = 0; i < strings; ++i, time += gap)
            part.notes.push_back(
                {time, time + held, shape[first + (step % 2 == 0 ? i : strings - 1 - i)], random.between(55, 95)});
    }
    for (Note& note : part.notes) note.offset = std::max(note.offset, note.onset + 0.04);
    sort_notes(part.notes);
    return part;
}

HearingExample Studio::synthetic_example(std::uint64_t seed, int frames) const {
    Random random(seed);
    TrainingClip clip(frames);
    if (random.chance(0.08)) clip.opening = frame_time(lead_in_frames + random.uniform(0, 0.4) * frames);
    const double tuning = random.chance(0.15) ? random.uniform(-0.45, 0.45) : random.normal(0.07);
    const double kind = random.uniform(0, 1);
    if (kind < 0.63) {
        play_keyboard(clip, *this, random.pick(random.chance(0.17) ? invented_pianos : pianos), tuning, random);
        if (random.chance(0.05)) play_ensemble(clip, *this, tuning, random);
    } else if (kind < 0.7) {
        play_keyboard(clip, *this, random.pick(struck), tuning, random);
    } else if (kind < 0.74) {
        perform(clip, strumming(clip.length(), random), random.pick(guitars), tuning, random);
    } else if (kind < 0.97) {
        play_ensemble(clip, *this, tuning, random);
    }
    add_distractors(clip, *this, random);
    const Sound room = random.chance(0.12)  ? Sound{1}
                       : random.chance(0.5) ? at_another_distance(random.pick(rooms), random)
                                            : synthetic_room(random);
    clip.audio = record(clip.audio, room, random);
    add_noise(clip, ambience, random);
    if (random.chance(0.12)) compress_or_clip(clip.audio, random);
    if (random.chance(0.2)) encode_lossily(clip.audio, random);
    return example_from(clip, frames, random);
}

}  // namespace earscore
