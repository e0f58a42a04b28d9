#pragma once

// Makes new music of an unplayed score. The networks learn a few thousand pieces by heart; they cannot learn these.

#include "synthesis/labelled_piece.h"
#include "synthesis/random.h"

namespace earscore {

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
