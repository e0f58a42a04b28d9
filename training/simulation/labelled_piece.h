#pragma once

// A performance together with what its score says, as far as that is known: what the rhythm networks learn from.

#include <optional>
#include <vector>

#include "earscore/key.h"
#include "earscore/metre.h"
#include "earscore/performance.h"
#include "inference/vocabulary.h"

namespace earscore {

struct ScoreMarks {
    bool trill = false;
    bool mordent = false;
    bool fermata = false;
    bool arpeggio = false;
    bool staccato = false;
    int strum = 0;         ///< 1 from the lowest string to the highest, -1 back
    bool comping = false;  ///< a chord that is not the tune, whichever hand has it
};

struct LabelledNote {
    Note note;
    std::optional<double> position;  ///< the written onset, in the grid's beats
    double value = 0;                ///< in beats, if there is a position
    std::optional<Role> role;        ///< without one, the value is not to be trusted
    std::optional<int> hand;         ///< 0 right, 1 left
    std::optional<int> spelling;
    std::optional<int> key;
    ScoreMarks marks;
};

/// A score that has not been played yet has times at its marked tempo.
struct LabelledPiece {
    std::vector<LabelledNote> notes;  ///< in the order of a `Performance`
    std::vector<Pedal> pedal;
    BeatGrid grid;  ///< a signature of 1/4 means that the bars are not known

    bool opens = true;   ///< it starts where the music does
    bool closes = true;  ///< and ends where it does
    double swing = 0.5;  ///< where in its beat a note is played that is written half way

    /// Where a written position is played. Only eighths swing.
    double swung(double position) const;
    void sort();
    /// Two voices on one key strike it once. The notes are sorted.
    void drop_unisons();
    /// Gives every note of an unplayed score the times of its position and value, and sorts them.
    void time_as_marked();
    Performance performance() const;
};

}  // namespace earscore
