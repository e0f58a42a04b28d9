#pragma once

// A tune with its chords, which can be arranged in any style.

#include <optional>

#include "numeric/random.h"
#include "simulation/labelled_piece.h"

namespace earscore {

struct ChordSymbol {
    int root = 0;   ///< pitch class
    int third = 4;  ///< semitones above the root, as are the next two
    int fifth = 7;
    int seventh = 11;
    int bass = 0;  ///< pitch class

    /// Of the triad.
    bool holds(int pitch) const;
    /// The nearest note of the triad in a direction (1 or -1) from a pitch, but not that pitch.
    int next_from(int pitch, int direction) const;
    bool operator==(const ChordSymbol&) const = default;
};

struct LeadSheet {
    LabelledPiece tune;               ///< in one time signature, from a bar line; the grid ends on a bar line
    std::vector<ChordSymbol> chords;  ///< one for each beat of the grid

    TimeSignature signature() const { return tune.grid.beats.front().signature; }
    int beats() const { return count(tune.grid.beats) - 1; }
    const ChordSymbol& chord_at(double position) const;
    /// The first bar line that is not before the tune's first note, unless that is early in its bar.
    int first_full_bar() const;
    void set_tempo(double tempo);
    /// The share of the tune's notes that begin between the beat's `parts` equal parts.
    double share_finer_than(int parts) const;
};

/// Of the longest stretch of equal bars. The tune is the notes that have no hand, or else the top line.
/// None if there is too little of either.
std::optional<LeadSheet> lead_sheet_of(const LabelledPiece& score);

/// Up to so many beats in whole bars; often from the start.
LeadSheet draw_verse(const LeadSheet& sheet, int beats, Random& random);

/// Writes 2/2, and 2/4 with many sixteenths, as 4/4, and other simple metres in quarters too, as easy editions do.
void count_in_quarters(LeadSheet& sheet);

/// Each beat becomes `factor` beats, in bars of `plain`.
void lengthen_values(LeadSheet& sheet, int factor, TimeSignature plain);

/// Keeps the tune's notes that begin on one of a beat's `parts`, and holds each through those that are dropped.
void simplify_tune(LeadSheet& sheet, int parts);

/// The lowest pitch of a pitch class from `floor` up.
int pitch_from(int floor, int pitch_class);

/// A note for an arrangement; hand 0 is the right.
LabelledNote arranged_note(int pitch, double position, double value, int hand);

}  // namespace earscore
