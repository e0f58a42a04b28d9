#pragma once

// The pieces that the beat and note networks learn from, and a new version of one for each training example.

#include <vector>

#include "simulation/lead_sheet.h"
#include "simulation/pianist.h"

namespace earscore {

/// What is made of a piece. All but the first two arrange its lead sheet.
enum class Style {
    as_played,  ///< it is a real performance
    as_written,
    easy,
    accompanied,
    line,
    strummed,
    jazz,
};

/// The beat network's examples may be changed in ways that would spoil the note network's labels.
enum class TrainedNetwork { beats, notes };

class Repertoire {
public:
    struct Version {
        LabelledPiece piece;
        Seconds overall_period = 0;  ///< of the whole piece, if it were all played like this excerpt
    };

    explicit Repertoire(PianistModel model) : model_(std::move(model)) {}

    /// A piece is drawn in proportion to its `weight`. One that cannot be arranged in the style is left out.
    void add(const LabelledPiece& piece, Style style, double weight);

    /// An excerpt, arranged and played. It has a little more than `rows` chords or notes, if the piece has.
    Version perform(TrainedNetwork network, int rows, Random& random) const;
    /// Likewise, and then moved to another key and blurred.
    Version draw(TrainedNetwork network, int rows, Random& random) const;

private:
    struct Entry {
        LeadSheet music;  // without chords, unless the style arranges it
        Style style;
        double notes_a_chord;
    };

    Version play_excerpt(const Entry& entry, TrainedNetwork network, int rows, Random& random) const;
    LabelledPiece play_arrangement(const Entry& entry, int rows, Random& random) const;

    PianistModel model_;
    std::vector<Entry> entries_;
    std::vector<double> total_weights_;
};

}  // namespace earscore
