#include "metre/hidden_pickup.h"

#include <cmath>

#include "metre/metre_votes.h"
#include "numeric/indices.h"
#include "numeric/rounding.h"

namespace earscore {
namespace {

constexpr int steps = 12;  // a beat
constexpr int fewest_bars = 3;
constexpr double on_a_step = 0.35;  // steps: chords further from one are not counted

// Chosen on the openings of 325 sequenced folk tunes, piano pieces and game tunes, with their pickups in place and at
// the first tick. Beliefs are in nats a beat.
constexpr double beat_stress_ratio = 1.5;  // to move the beats
constexpr double least_belief = -0.5;      // likewise
constexpr double sure_stress_ratio = 8;    // to move them whatever the belief
constexpr double least_gain = 0.7;         // to move the bar lines
constexpr double half_bar_stress_ratio = 2;

int first_downbeat(const BeatGrid& grid) {
    return static_cast<int>(std::ranges::find(grid.beats, true, &Beat::downbeat) - grid.beats.begin());
}

/// How much each step of a cycle of `beats` is stressed, from a downbeat on: by the lengths of the longest notes that
/// begin there, and by basses that are lower than their neighbours.
std::vector<double> stresses_of(const std::vector<Note>& notes, const BeatGrid& grid, int beats) {
    const std::vector<Chord> chords = find_chords(notes);
    const int downbeat = first_downbeat(grid);
    const double longest = grid.beats.front().signature.beats();
    const auto bass_of = [&](int chord) {
        return notes[chords[std::clamp(chord, 0, count(chords) - 1)].notes.front()].pitch;
    };
    std::vector<double> stresses(static_cast<std::size_t>(steps * beats));
    for (int index = 0; index < count(chords); ++index) {
        const Chord& chord = chords[index];
        const double position = grid.position_at(chord.time);
        if (std::abs(std::remainder(steps * position, 1)) > on_a_step) continue;
        Seconds end = index + 1 < count(chords) ? chords[index + 1].time : 0;
        for (const int note : chord.notes) end = std::max(end, notes[note].offset);
        const bool is_bass =
            chord.notes.size() > 1 && bass_of(index) < std::min(bass_of(index - 1), bass_of(index + 1));
        stresses[modulo(nearest(steps * (position - downbeat)), count(stresses))] +=
            std::min(longest, grid.position_at(end) - position) + (is_bass ? 1 : 0);
    }
    return stresses;
}

/// The note network's belief in bar lines that lie 0, 1, 2 and so on beats after the grid's.
std::vector<double> beliefs_of(const BeatGrid& grid, const Table& votes) {
    const int beats = grid.beats.front().signature.beats();
    const int downbeat = first_downbeat(grid);
    std::vector<double> beliefs(beats);
    for (int shift = 0; shift < beats; ++shift) {
        for (int beat = 0; beat < votes.rows(); ++beat)
            beliefs[shift] += place_score(votes[beat], beats, modulo(beat - downbeat - shift, beats)) / votes.rows();
    }
    return beliefs;
}

BeatGrid moved(const BeatGrid& grid, int beats, int more_steps) {
    const TimeSignature signature = grid.beats.front().signature;
    const int downbeat = first_downbeat(grid) + beats;
    BeatGrid later;
    for (int beat = 0; beat < count(grid.beats); ++beat) {
        later.beats.push_back({grid.time_at(beat + 1.0 * more_steps / steps),
                               modulo(beat - downbeat, signature.beats()) == 0, signature});
    }
    return later;
}

}  // namespace

NoteReading uncover_pickup(BeatGrid& grid, const Performance& performance, const Models& models) {
    const TimeSignature signature = grid.beats.front().signature;
    const int beats = signature.beats();
    if (std::ranges::count(grid.beats, signature, &Beat::signature) < count(grid.beats) ||
        count(grid.beats) < fewest_bars * beats)
        return {performance, grid, models};

    const std::vector<double> in_beat = stresses_of(performance.notes, grid, 1);
    if (const int step = argmax(in_beat); in_beat[step] > beat_stress_ratio * in_beat[0]) {
        const BeatGrid later = moved(grid, 0, step);
        NoteReading reading(performance, later, models);
        const std::vector<double> beliefs = beliefs_of(later, metre_votes(performance, later, reading));
        if (std::ranges::max(beliefs) > least_belief || in_beat[step] > sure_stress_ratio * in_beat[0]) {
            grid = moved(later, argmax(beliefs), 0);
            return reading;
        }
    }
    NoteReading reading(performance, grid, models);
    const std::vector<double> beliefs = beliefs_of(grid, metre_votes(performance, grid, reading));
    const int shift = argmax(beliefs);
    const std::vector<double> in_bar = stresses_of(performance.notes, grid, beats);
    // Half a bar out is often a matter of taste, which the file may settle.
    const double stress_ratio = 2 * shift == beats ? half_bar_stress_ratio : 1;
    if (beliefs[shift] > beliefs[0] + least_gain && in_bar[steps * shift] > stress_ratio * in_bar[0])
        grid = moved(grid, shift, 0);
    return reading;
}

}  // namespace earscore
