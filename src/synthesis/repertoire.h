#pragma once

// The pieces that the beat and note networks learn from, and a new version of one for each lesson.

#include <vector>

#include "synthesis/labelled_piece.h"
#include "synthesis/random.h"

namespace earscore {

enum class Source {
    score,        ///< for the simulated pianist to play
    performance,  ///< played already
    recital,      ///< played already, with a rubato that the simulated pianist may borrow
};

/// The beat network's lessons may be changed in ways that would spoil the note network's labels.
enum class Subject { beats, notes };

class Repertoire {
public:
    struct Version {
        LabelledPiece piece;
        Seconds overall_period = 0;  ///< of the whole piece, if it were all played like this excerpt
    };

    /// A piece is drawn in proportion to its `weight`.
    void add(LabelledPiece piece, Source source, double weight);

    /// An excerpt, arranged, played and blurred. It has a little more than `rows` chords or notes, if the piece has.
    Version draw(Subject subject, int rows, Random& random) const;

private:
    struct Entry {
        LabelledPiece piece;
        Source source;
        double tempo;
        double notes_a_chord;
    };

    LabelledPiece perform(const LabelledPiece& score, Random& random) const;

    std::vector<Entry> entries_;
    std::vector<double> total_weights_;
    std::vector<int> recitals_;
};

}  // namespace earscore
