#pragma once

// A simulated pianist, who turns a score into a performance with exact labels. Timing, spread, lengths, pedal and
// loudness are learnt from real playing; ornaments, swing, the click and a beginner's stops are set by rule.

#include "simulation/interpretation.h"
#include "simulation/mixture_network.h"

namespace earscore {

/// What was learnt: a network for the three numbers of a `Step`, one for those of a `Touch`, and real players' habits.
struct PianistModel {
    MixtureNetwork steps;
    MixtureNetwork touches;
    std::vector<Habits> habits;
};

enum class Timing {
    free,       ///< as learnt
    steady,     ///< to a click, or with a band: chords stray from the beat, but the beat goes on
    sequenced,  ///< exactly as written
};

struct Pianist {
    Habits habits;
    Timing timing = Timing::free;
    double pace = 1;        ///< times the marked tempo
    double wandering = 0;   ///< the deviation of the section's tempo, as a logarithm
    double hesitancy = 0;   ///< the chance of faltering before a chord
    double letting_go = 0;  ///< the chance that the keys come up before a pause, not after it
    double impatience = 0;  ///< the greatest share that is cut from a long note

    /// With the habits of a real concert pianist.
    static Pianist concert(const PianistModel& model, Random& random);
    /// Freely, but with less rubato; some falter.
    static Pianist amateur(const PianistModel& model, Random& random);
    static Pianist steady(const PianistModel& model, Random& random);
};

/// Every note of `score` has a position.
LabelledPiece play(const LabelledPiece& score, const Pianist& pianist, const PianistModel& model, Random& random);

}  // namespace earscore
