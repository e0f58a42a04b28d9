#pragma once

// A simulated pianist, who turns a score into a performance with exact labels.

#include "synthesis/labelled_piece.h"
#include "synthesis/random.h"

namespace earscore {

/// At `rubato` 1 and `unevenness` 1, timing varies about as much as in the median piece of ASAP's training split:
/// a beat differs from the last by 5%, and the notes of a chord lie 10 ms apart. At 0 the player is a sequencer.
struct Pianist {
    double pace = 1;  ///< times the marked tempo
    double rubato = 1;
    double unevenness = 1;
    double hesitancy = 0;  ///< chance of faltering before a beat
    double legato = 0.9;   ///< share of a note's value that the key is held for
    double pedalling = 0;  ///< share of the piece under the pedal
    double swing = 0.5;    ///< where in the beat its second eighth falls

    const BeatGrid* model = nullptr;  ///< a real performance, whose beat-to-beat rubato is used instead of a drawn one

    static Pianist draw(Random& random);
};

/// Every note of `score` has a position and a hand, or is a tune laid over the right hand.
LabelledPiece play(const LabelledPiece& score, const Pianist& pianist, Random& random);

}  // namespace earscore
