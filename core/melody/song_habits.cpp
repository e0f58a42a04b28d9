#include "melody/song_habits.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "numeric/indices.h"

namespace earscore {
namespace {

// Chosen on POP909's validation split.
constexpr int passage_reach = 2;        // chords on either side
constexpr double least_leading = 0.02;  // a note that is less likely to lead is compared with none
constexpr int witness_reach = 1000;     // such notes on either side
constexpr Seconds nearest_witness = 8;  // the network has already heard those that are nearer
constexpr double pitch_spread = 2.5;    // semitones
constexpr double velocity_spread = 3;
constexpr double length_spread = 0.15;    // as a logarithm
constexpr double usual_sung_share = 0.6;  // of those notes
constexpr double witness_weight = 0.8;

/// A note of a passage that returns gets the mean of its probabilities.
void pool_returns(const std::vector<Note>& notes, const std::vector<Chord>& chords, std::vector<double>& sung) {
    std::map<std::vector<int>, std::vector<int>> returns;  // by the pitches of the passage, and then the note's own
    for (int chord = 0; chord < count(chords); ++chord) {
        std::vector<int> pitches;
        for (int at = std::max(0, chord - passage_reach); at < std::min(count(chords), chord + passage_reach + 1);
             ++at) {
            for (const int note : chords[at].notes) pitches.push_back(notes[note].pitch);
            pitches.push_back(-1);
        }
        for (const int note : chords[chord].notes) {
            pitches.back() = notes[note].pitch;
            returns[pitches].push_back(note);
        }
    }
    for (const auto& [pitches, same] : returns) {
        double mean = 0;
        for (const int note : same) mean += sung[note] / count(same);
        for (const int note : same) sung[note] = mean;
    }
}

double odds_of(double probability) { return (probability + 1e-4) / (1 - probability + 1e-4); }

}  // namespace

std::vector<double> weigh_by_song(const std::vector<Note>& notes, const std::vector<Chord>& chords,
                                  std::vector<double> sung, const std::vector<double>& leading) {
    pool_returns(notes, chords, sung);
    // A singer keeps to one register and touch, so notes elsewhere that are like this one bear witness.
    struct Witness {
        int note;
        double pitch, velocity, length, sung;
    };
    std::vector<Witness> witnesses;
    for (int index = 0; index < count(notes); ++index) {
        if (leading[index] < least_leading) continue;
        const Note& note = notes[index];
        const double length = std::log(std::max(0.0, note.offset - note.onset) + 0.02);
        witnesses.push_back(
            {index, note.pitch / pitch_spread, note.velocity / velocity_spread, length / length_spread, sung[index]});
    }
    for (int index = 0; index < count(witnesses); ++index) {
        const Witness& own = witnesses[index];
        double votes = usual_sung_share;
        double voters = 1;
        for (int at = std::max(0, index - witness_reach); at < std::min(count(witnesses), index + witness_reach);
             ++at) {
            const Witness& other = witnesses[at];
            if (std::abs(notes[other.note].onset - notes[own.note].onset) < nearest_witness) continue;
            const double distance = std::pow(other.pitch - own.pitch, 2) + std::pow(other.velocity - own.velocity, 2) +
                                    std::pow(other.length - own.length, 2);
            const double likeness = std::exp(-distance / 2);
            votes += likeness * other.sung;
            voters += likeness;
        }
        const double odds =
            odds_of(own.sung) * std::pow(odds_of(votes / voters) / odds_of(usual_sung_share), witness_weight);
        sung[own.note] = odds / (1 + odds);
    }
    return sung;
}

}  // namespace earscore
