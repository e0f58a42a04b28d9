#pragma once

// Pairs the two sides of a comparison as mir_eval does, also between the semitones.

#include <span>
#include <utility>
#include <vector>

#include "earscore/evaluation.h"

namespace earscore {

inline constexpr double pitch_tolerance = 0.5;  ///< semitones

struct TunedNote : Note {
    double detuning = 0;  ///< semitones above `pitch`

    double exact_pitch() const { return pitch + detuning; }
};

inline std::vector<TunedNote> in_tune(std::span<const Note> notes) {
    std::vector<TunedNote> tuned;
    for (const Note& note : notes) tuned.push_back({note});
    return tuned;
}

/// As `match_notes` and `score_notes`.
std::vector<std::pair<int, int>> match_tuned_notes(std::span<const TunedNote> reference,
                                                   std::span<const TunedNote> estimate, Offsets offsets);
NoteScores score_tuned_notes(std::span<const TunedNote> reference, std::span<const TunedNote> estimate);

/// The most pairs, no further apart than `tolerance`, that can be made of two rising lists.
inline std::size_t count_pairs(std::span<const double> reference, std::span<const double> estimate, double tolerance) {
    // On a line, taking the earliest free partner each time gives the largest matching.
    std::size_t hits = 0;
    auto truth = reference.begin();
    for (const double value : estimate) {
        while (truth != reference.end() && *truth < value - tolerance) ++truth;
        if (truth != reference.end() && *truth <= value + tolerance) {
            ++hits;
            ++truth;
        }
    }
    return hits;
}

}  // namespace earscore
