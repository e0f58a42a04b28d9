#pragma once

// Ways to make another piece, or another hearing of it, from a labelled one.

#include "synthesis/labelled_piece.h"
#include "synthesis/random.h"

namespace earscore {

/// About `size` notes in a row, with the beats round them.
LabelledPiece draw_excerpt(const LabelledPiece& piece, int size, Random& random);

/// By up to six semitones, into a key that people write in.
void transpose(LabelledPiece& piece, Random& random);

void stretch(LabelledPiece& piece, double factor);

/// Leaves the top line of the right hand.
void keep_tune(LabelledPiece& score);

/// Drops the last beat of every second bar of an unplayed score in 3 or 4, which gives one in 5 or 7.
void make_metre_odd(LabelledPiece& score);

/// Counts the piece in the next longer or shorter beat. Returns how many new beats make an old one:
/// 1 if the piece has no such level, and is left as it is.
double change_level(LabelledPiece& piece, bool shorter);

/// What slips of the finger, a sequencer or the hearing network do to notes.
void blur(LabelledPiece& piece, Random& random);

}  // namespace earscore
