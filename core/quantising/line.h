#pragma once

// Quantisation works on one staff's notes at a time, in three passes. Each leaves alone what is not open.

#include <vector>

#include "quantising/quantise.h"

namespace earscore {

inline constexpr Seconds slowest_stroke = 0.17;  // of an ornament

/// The notes of one hand or one instrument, and what the passes need to know about them.
struct Line {
    std::vector<int> notes;  ///< indices into the performance, in reading order
    const Performance& performance;
    const BeatGrid& grid;
    const NoteReading& reading;
    const std::vector<WrittenNote>& written;
    const std::vector<StandingHints>& hints;
    QuantisingTerms terms;

    const Note& note(int index) const { return performance.notes[index]; }
    bool is_open(int index, NoteField field) const { return written[index].undecided.has(field); }
    /// The indices of the notes that have this role.
    std::vector<int> with_role(Role role, const std::vector<NoteRhythm>& rhythms) const;
    /// Whether the hints let a beat be divided into this many equal parts.
    bool allows(std::int64_t beat, std::int64_t parts) const;
};

/// Sets each note's role and ornament. For a trill, `least_ends` gets the time of its last stroke.
void find_ornaments(const Line& line, std::vector<NoteRhythm>& rhythms, std::vector<Seconds>& least_ends);

/// Sets each note's onset. All in one beat lie on one of its `beat_divisions`.
void place_onsets(const Line& line, std::vector<NoteRhythm>& rhythms);

/// Sets each principal note's value. With the ends, a beat still has one of its `beat_divisions`.
void choose_values(const Line& line, const std::vector<Seconds>& least_ends, std::vector<NoteRhythm>& rhythms);

}  // namespace earscore
