#include "augmentation/studio.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>

#include "augmentation/distractors.h"
#include "hearing/activations.h"
#include "hearing/filter_bank.h"
#include "numeric/rounding.h"

namespace earscore {
namespace {

constexpr int lead_in_frames = 60;  // played before the example starts, so that it opens with notes and room ringing
constexpr float unknown = std::numeric_limits<float>::quiet_NaN();
constexpr double loud_passage = 0.35;  // the filter bank's level when the sampler plays forte

/// A recording in the making, with what is played in it.
struct Take {
    explicit Take(int frames) : audio(static_cast<std::size_t>(frames + lead_in_frames + 4) * samples_per_frame) {}
    Seconds length() const { return static_cast<Seconds>(audio.size()) / hearing_rate; }

    Sound audio;
    std::vector<Performance> parts;
    std::optional<Seconds> opening;  // if the music begins within the take
};

/// A stretch of a piece: `speed` times as fast, moved to start at 0 and transposed.
struct Passage {
    Seconds start = 0;
    double speed = 1;
    int transposition = 0;

    Performance of(const Performance& piece, Seconds length, Seconds earlier = 0) const {
        Performance part = excerpt(piece, start - earlier, start + length * speed);
        for (Note& note : part.notes) {
            note.onset = (note.onset - start) / speed;
            note.offset = (note.offset - start) / speed;
            note.pitch += transposition;
        }
        std::erase_if(part.notes, [](const Note& note) {
            return note.pitch < lowest_piano_key || note.pitch >= lowest_piano_key + piano_keys;
        });
        for (Pedal& span : part.pedal) span = {(span.down - start) / speed, (span.up - start) / speed};
        return part;
    }
};

Passage draw_passage(const Performance& piece, Seconds length, Random& random) {
    const Seconds start = random.uniform(piece.notes.front().onset - length / 2, piece.notes.back().onset);
    return {start, random.log_uniform(0.75, 1.2), random.between(-5, 5)};
}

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

void perform(Take& take, Performance part, const Instrument& instrument, double tuning, Random& random) {
    if (take.opening) part = excerpt(part, *take.opening, take.length());
    const double force = random.uniform(0.8, 1.2);
    for (Note& note : part.notes)
        note.velocity = std::clamp(nearest(note.velocity * force + random.normal(3)), 12, 127);
    if (instrument.kind != Instrument::Kind::piano) fit_range(part, instrument, random);
    Voicing voicing = Voicing::draw(instrument.kind, random);
    voicing.tuning = tuning;
    play_notes(sustained_notes(part), instrument, voicing, random, take.audio);
    if (random.chance(0.07)) {  // unisons out of tune, or two players to a part
        voicing.tuning += random.normal(0.12);
        voicing.gain = random.uniform(0.3, 0.8);
        play_notes(sustained_notes(part), instrument, voicing, random, take.audio);
    }
    take.parts.push_back(std::move(part));
}

void add_string_resonance(Take& take, const Sound& response, Random& random) {
    Sound undamped(take.audio.size());
    const auto sample_at = [&](Seconds time) { return std::clamp(nearest(time * hearing_rate), 0, count(undamped)); };
    for (const Pedal& span : take.parts.back().pedal) {
        const int from = sample_at(span.down);
        const int to = sample_at(span.up);
        for (int i = from; i < to; ++i) {
            undamped[i] =
                take.audio[i] * std::min({1.0F, static_cast<float>(i - from) / 800, static_cast<float>(to - i) / 800});
        }
    }
    if (rms(undamped) == 0) return;
    mix_in(take.audio, convolve(undamped, response), rms(undamped) * random.log_uniform(0.08, 0.4));
}

void play_keyboard(Take& take, const Studio& studio, const Instrument& instrument, double tuning, Random& random) {
    const Performance& piece = random.pick(studio.keyboard_music);
    Passage passage = draw_passage(piece, take.length(), random);
    if (random.chance(0.06)) passage.transposition += random.chance(0.5) ? 12 : -12;
    const bool piano = instrument.kind == Instrument::Kind::piano;
    if (!piano) passage.speed *= 0.7;
    Performance part = passage.of(piece, take.length(), piano ? 1.5 : 0);
    if (!piano || random.chance(0.12)) part.pedal.clear();
    if (!piano) std::erase_if(part.notes, [&](const Note& note) { return note.offset - note.onset < 0.07; });
    perform(take, std::move(part), instrument, tuning, random);
    if (random.chance(0.4)) {
        mix_in(take.audio, action_noise(take.parts.back(), count(take.audio), random),
               rms(take.audio) * random.log_uniform(0.02, 0.2));
    }
    if (piano && random.chance(0.4)) add_string_resonance(take, studio.string_resonance, random);
}

void play_ensemble(Take& take, const Studio& studio, double tuning, Random& random) {
    const auto& lines = random.pick(studio.ensemble_music);
    Passage passage = draw_passage(lines.front(), take.length(), random);
    passage.speed *= random.log_uniform(0.7, 1.7);
    const int soloist = random.between(0, count(lines) - 1);
    const double company = random.chance(0.3) ? 0 : random.uniform(0.5, 1.3);
    for (int line = 0; line < count(lines); ++line) {
        if (line != soloist && !random.chance(company)) continue;
        Performance part = passage.of(lines[line], take.length(), 2);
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
        perform(take, std::move(part), random.pick(random.chance(0.1) ? studio.guitars : studio.sustained),
                tuning + random.normal(0.05), random);
    }
}

/// Chords that a guitarist can finger, struck down and up across the strings.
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

void add_distractors(Take& take, const Studio& studio, Random& random) {
    const bool alone = take.parts.empty();
    const int samples = count(take.audio);
    const double level = alone ? 0.08 : rms(take.audio);
    if (random.chance(alone ? 0.5 : 0.05))
        mix_in(take.audio, drumming(random.pick(studio.drums), samples, random), level * random.log_uniform(0.1, 1));
    if (random.chance(alone ? 0.25 : 0.04))
        mix_in(take.audio, talking(samples, random), level * random.log_uniform(0.03, 0.5));
    if (random.chance(alone ? 0.3 : 0.04))
        mix_in(take.audio, crackle(samples, random), level * random.log_uniform(0.02, alone ? 1 : 0.3));
}

void add_noise(Take& take, const Studio& studio, Random& random) {
    if (take.opening && random.chance(0.3)) return;  // digital silence
    const double level = std::max(rms(take.audio), 0.01);
    const int samples = count(take.audio);
    if (random.chance(0.9))
        mix_in(take.audio, coloured_noise(samples, random), level * random.log_uniform(0.0005, 0.1));
    if (!studio.ambience.empty() && random.chance(0.2)) {
        const Sound& scene = random.pick(studio.ambience);
        mix_in(take.audio, std::span(scene).subspan(random.between(0, count(scene) - samples), samples),
               level * random.log_uniform(0.01, 0.3));
    }
}

void mark_span(Table& targets, int column, Seconds from, Seconds to) {
    const double first = frame_at(from) - lead_in_frames;
    const double last = frame_at(to) - lead_in_frames;
    for (int frame = std::max(0, nearest(first)); frame <= std::min(targets.rows() - 1, nearest(last)); ++frame) {
        const double covered = std::min(last, frame + 0.5) - std::max(first, frame - 0.5);
        targets[frame][column] = std::min(1.0F, targets[frame][column] + static_cast<float>(std::max(0.0, covered)));
    }
}

void mark_attack(Table& targets, const Note& note, std::span<const float> levels) {
    const int key = note.pitch - lowest_piano_key;
    const double attack = frame_at(note.onset) - lead_in_frames;
    for (int frame = std::max(0, nearest(attack) - 2); frame <= std::min(targets.rows() - 1, nearest(attack) + 2);
         ++frame) {
        const auto nearness = static_cast<float>(1 - std::abs(frame - attack) / onset_reach);
        if (nearness <= targets[frame][column(Head::onset, key)]) continue;
        targets[frame][column(Head::onset, key)] = nearness;
        targets[frame][column(Head::velocity, key)] =
            note.velocity > 0 ? static_cast<float>(velocity_activation(note.velocity, levels[frame] / loud_passage))
                              : unknown;
    }
}

HearingExample example_from(const Take& take, int frames, Random& random) {
    // Most of a recording comes after something louder.
    const double earlier_level = take.opening || random.chance(0.15) ? 0 : loud_passage * std::exp(random.normal(0.5));
    Spectrogram spectrogram;
    FilterBank(static_cast<float>(earlier_level)).push(take.audio, spectrogram);
    HearingExample example{Table(0, spectrogram.features.width()), Table(frames, activation_width)};
    example.features.append(spectrogram.features.slice(lead_in_frames, frames));
    for (const Performance& part : take.parts) {
        for (const Note& note : part.notes) {
            mark_attack(example.targets, note, std::span(spectrogram.levels).subspan(lead_in_frames));
            mark_span(example.targets, column(Head::held, note.pitch - lowest_piano_key), note.onset, note.offset);
        }
        for (const Note& note : sustained_notes(part)) {
            mark_span(example.targets, column(Head::sounding, note.pitch - lowest_piano_key), note.onset, note.offset);
        }
        for (const Pedal& span : part.pedal) mark_span(example.targets, column(Head::pedal, 0), span.down, span.up);
    }
    return example;
}

/// Cubic interpolation: `out` is `source` from `start` on, `speed` times as fast.
void resample(const Sound& source, double start, double speed, Sound& out) {
    for (int i = 0; i < count(out); ++i) {
        const double position = start + i * speed;
        const int at = static_cast<int>(position);
        if (at < 1 || at + 2 >= count(source)) continue;
        const auto t = static_cast<float>(position - at);
        const float a = source[at - 1];
        const float b = source[at];
        const float c = source[at + 1];
        const float d = source[at + 2];
        out[i] = b + t * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a))) / 2;
    }
}

}  // namespace

HearingExample Studio::synthetic_example(std::uint64_t seed, int frames) const {
    Random random(seed);
    Take take(frames);
    if (random.chance(0.08)) take.opening = frame_time(lead_in_frames + random.uniform(0, 0.4) * frames);
    const double tuning = random.chance(0.15) ? random.uniform(-0.45, 0.45) : random.normal(0.07);
    const double kind = random.uniform(0, 1);
    if (kind < 0.63) {
        play_keyboard(take, *this, random.pick(random.chance(0.17) ? invented_pianos : pianos), tuning, random);
        if (random.chance(0.05)) play_ensemble(take, *this, tuning, random);
    } else if (kind < 0.7) {
        play_keyboard(take, *this, random.pick(struck), tuning, random);
    } else if (kind < 0.74) {
        perform(take, strumming(take.length(), random), random.pick(guitars), tuning, random);
    } else if (kind < 0.97) {
        play_ensemble(take, *this, tuning, random);
    }
    add_distractors(take, *this, random);
    const Sound room = random.chance(0.12)  ? Sound{1}
                       : random.chance(0.5) ? at_another_distance(random.pick(rooms), random)
                                            : synthetic_room(random);
    take.audio = record(take.audio, room, random);
    add_noise(take, *this, random);
    if (random.chance(0.12)) compress_or_clip(take.audio, random);
    if (random.chance(0.2)) encode_lossily(take.audio, random);
    return example_from(take, frames, random);
}

HearingExample Studio::recorded_example(std::uint64_t seed, int frames) const {
    Random random(seed);
    Take take(frames);
    bool knows_releases = true;
    for (int layer = random.chance(0.2) ? 2 : 1; layer > 0; --layer) {
        // Of two, the longer: so a short recording is heard less often, but is not drowned out.
        const LabelledRecording& recording =
            *std::ranges::max({&random.pick(recordings), &random.pick(recordings)}, {},
                              [&](const LabelledRecording* one) { return one->audio.size(); });
        knows_releases &= recording.knows_releases;
        Passage passage = draw_passage(recording.performance, take.length(), random);
        passage.transposition = random.chance(0.25) ? 0 : random.between(-3, 3);
        passage.speed = std::exp2((passage.transposition + random.normal(0.06)) / 12);
        Sound audio(take.audio.size());
        resample(recording.audio, passage.start * hearing_rate, passage.speed, audio);
        mix_in(take.audio, audio, rms(audio) * 0.05 / recording.loudness);
        take.parts.push_back(passage.of(recording.performance, take.length(), 20));
    }
    if (random.chance(0.6))
        take.audio = record(take.audio, random.chance(0.3) ? synthetic_room(random) : Sound{1}, random);
    if (random.chance(0.4)) add_noise(take, *this, random);
    HearingExample example = example_from(take, frames, random);
    for (int frame = 0; frame < frames && !knows_releases; ++frame) {
        std::ranges::fill(example.targets[frame].subspan(column(Head::held, 0), piano_keys), unknown);
        example.targets[frame][column(Head::pedal, 0)] = unknown;
    }
    return example;
}

}  // namespace earscore
