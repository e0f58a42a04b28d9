#pragma once

// How a score is played, as numbers: what is measured on real pianists, and drawn for the simulated one.

#include <vector>

#include "inference/feature_row.h"
#include "simulation/labelled_piece.h"

namespace earscore {

/// The notes that are written at one place, and the way from there to the next such place.
struct Step {
    double position = 0;
    double beats = 0;
    Seconds nominal = 0;     ///< its length at the section's tempo
    double in_bar = 0;       ///< beats from the bar line
    std::vector<int> notes;  ///< indices into the piece, from the lowest up

    float stretch = 0;   ///< log((played + `step_floor`) / (nominal + `step_floor`))
    float pedal = 0;     ///< 0 up, 1 held, 2 pressed anew
    float loudness = 0;  ///< above the piece's mean, in `loudness_unit`s
};

/// How one note of a step is played.
struct Touch {
    float delay = 0;     ///< after the step's time, in `delay_unit`s
    float hold = 0;      ///< log(held / written)
    float loudness = 0;  ///< above the step's
};

inline constexpr Seconds step_floor = 0.05;
inline constexpr Seconds delay_unit = 0.04;
inline constexpr double loudness_unit = 15;  ///< of velocity

/// What sets one performance apart from others.
struct Habits {
    double roughness = 0;  ///< the median change of stretch from step to step
    double freedom = 0;    ///< the mean size of the stretch
    double pedalling = 0;  ///< the share of steps under the pedal
    double spread = 0;     ///< the mean size of the delay
    double legato = 0;     ///< the median hold
};

/// Grace notes and notes without a position have no step.
class Interpretation {
public:
    /// Of an unplayed score: all is as written, until it is set. `periods` has the nominal length of each beat.
    Interpretation(const LabelledPiece& piece, const std::vector<Seconds>& periods);
    /// Of a real performance.
    explicit Interpretation(const LabelledPiece& played);

    /// From the score, the habits and what was played before.
    void describe_step(FeatureRow& row, int step) const;
    /// Likewise, with all steps known. `rank` counts the step's notes.
    void describe_note(FeatureRow& row, int step, int rank) const;

    std::vector<Step> steps;
    std::vector<Touch> touches;  ///< one for each note of the piece
    Habits habits;

private:
    const Step& step_at(int index) const;
    const LabelledNote& note_of(const Step& step, int rank) const;
    void describe_place(FeatureRow& row, const Step& step) const;
    void describe_history(FeatureRow& row, int step) const;
    std::vector<Seconds> measure_steps();
    void measure_touches(const std::vector<Seconds>& times);

    const LabelledPiece& piece_;
};

}  // namespace earscore
