#pragma once

// Ways to make another piece, or another hearing of it, from a labelled one.

#include "numeric/random.h"
#include "simulation/labelled_piece.h"

namespace earscore {

/// About `size` notes in a row, with the beats round them.
LabelledPiece draw_excerpt(const LabelledPiece& piece, int size, Random& random);

/// By up to six semitones, into a key that people write in.
void transpose(LabelledPiece& piece, Random& random);

/// Another tempo, more or less of the performance's own rubato, and some new.
void bend_time(LabelledPiece& piece, Random& random);

/// Moves every note by some steps of its scale. The contour stays and the intervals change; spellings go wrong.
void change_mode(LabelledPiece& piece, Random& random);

/// For a stretch, one hand plays in octaves, an octave further out, or thinly after a rest.
void change_texture(LabelledPiece& piece, Random& random);

/// Counts the piece in the next longer or shorter beat. Returns how many new beats make an old one:
/// 1 if the piece has no such level, and is left as it is.
double change_level(LabelledPiece& piece, bool shorter);

/// Slow music that has hardly anything shorter than eighths gets them as its quarters, as its player would count it.
void count_plain_music_quicker(LabelledPiece& piece);

/// Lets go of each key early, by a share of its own. Nothing else changes.
void cut_notes_short(LabelledPiece& piece, Random& random);

/// What slips of the finger, a sequencer or the hearing network do to notes.
void blur(LabelledPiece& piece, Random& random);

}  // namespace earscore
