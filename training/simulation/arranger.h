#pragma once

// Makes new music of an unplayed score. The networks learn a few thousand pieces by heart; they cannot learn these.

#include "numeric/random.h"
#include "simulation/labelled_piece.h"

namespace earscore {

/// What sounds in one beat.
struct Sonority {
    std::array<double, 12> weights{};
    std::array<const LabelledNote*, 12> examples{};
    int bass = 128;
    int top = -1;
};

std::vector<Sonority> sonorities_of(const LabelledPiece& score);

/// Stops, as a beginner does, and goes back to the start of the bar or of the one before.
void start_again(LabelledPiece& score, Random& random);

/// Plays some bars twice, as a repeat or another verse would.
void repeat_bars(LabelledPiece& score, Random& random);

/// Rewrites one hand, in some passages, as a figure over the same harmony: broken chords, runs or repeated chords.
void add_figuration(LabelledPiece& score, Random& random);

/// Fills some long notes of the tune with a run that does not divide the beat evenly, as Chopin does.
void add_flourishes(LabelledPiece& score, Random& random);

/// Leaves the top line of the right hand.
void keep_tune(LabelledPiece& score);

/// Drops the last beat of every second bar of a score in 3 or 4, which gives one in 5 or 7.
void make_metre_odd(LabelledPiece& score);

}  // namespace earscore
