#include "explanation/perturbation.h"

#include <fmt/format.h>

#include "model/chords.h"
#include "numeric/random.h"
#include "numeric/rounding.h"

namespace earscore {

std::string Perturbation::name() const {
    std::string text;
    if (velocity > 0) text += fmt::format("+{}velocity-{}", by_chord ? "chord-" : "", velocity);
    if (length < 1) text += fmt::format("+length-{}", length);
    if (pitch > 0) text += fmt::format("+{}-{}", in_octaves ? "octave" : "pitch", pitch);
    return text.empty() ? "none" : text.substr(1);
}

std::vector<Perturbation> study_perturbations() {
    const auto velocities = {8, 16, 32, 64};
    const auto lengths = {0.9, 0.75, 0.5, 0.2};
    const auto pitches = {12, 24};
    std::vector<Perturbation> all;
    for (const bool by_chord : {false, true}) {
        for (const int velocity : velocities) all.push_back({velocity, by_chord});
    }
    for (const double length : lengths) all.push_back({.length = length});
    for (const bool in_octaves : {false, true}) {
        for (const int pitch : pitches) all.push_back({.pitch = pitch, .in_octaves = in_octaves});
    }
    for (const int velocity : velocities) {
        for (const double length : lengths) all.push_back({.velocity = velocity, .length = length});
        for (const int pitch : pitches) all.push_back({.velocity = velocity, .pitch = pitch});
    }
    for (const double length : lengths) {
        for (const int pitch : pitches) all.push_back({.length = length, .pitch = pitch});
    }
    return all;
}

Performance perturbed(Performance performance, const Perturbation& perturbation, std::uint64_t seed) {
    Random velocities(3 * seed);
    Random lengths(3 * seed + 1);
    Random pitches(3 * seed + 2);
    const int step = perturbation.in_octaves ? 12 : 1;
    for (const Chord& chord : find_chords(performance.notes)) {
        const double shared = velocities.normal(perturbation.velocity);
        for (const int index : chord.notes) {
            Note& note = performance.notes[index];
            note.velocity = std::clamp(
                nearest(note.velocity + (perturbation.by_chord ? shared : velocities.normal(perturbation.velocity))), 1,
                127);
            if (perturbation.length < 1)
                note.offset = std::lerp(note.onset, note.offset, lengths.uniform(perturbation.length, 1));
            if (perturbation.pitch == 0) continue;
            note.pitch += step * nearest(pitches.normal(perturbation.pitch) / step);
            while (note.pitch < lowest_piano_key) note.pitch += 12;
            while (note.pitch >= lowest_piano_key + piano_keys) note.pitch -= 12;
        }
    }
    return performance;
}

}  // namespace earscore
