#pragma once

// A staff's music as an unbroken stream of chords, timed in quarters from the first bar's first beat.

#include <vector>

#include "earscore/score.h"

namespace earscore {

/// Notes of one staff and voice that begin and end together.
struct StaffChord {
    /// How firmly it holds to its voice.
    enum class Claim { locked, decided, proposed };

    Fraction onset;
    Fraction end;
    std::vector<NoteHead> heads;  ///< from the bottom up
    std::vector<NoteHead> graces;
    Articulation articulation;
    int voice = 0;
    Claim claim = Claim::decided;
};

enum class Voices { apart, together };

/// In order of onset, at the written pitch. `together` makes one chord of notes that differ only in their voice.
std::vector<StaffChord> gather_chords(const Transcription& transcription, const std::vector<BarSpan>& bars, Staff staff,
                                      Voices voices = Voices::apart);

/// For each bar, the chords that sound in it.
std::vector<std::vector<const StaffChord*>> chords_by_bar(const std::vector<StaffChord>& chords,
                                                          const std::vector<BarSpan>& bars);

/// Those of all parts, from the top of the score down.
std::vector<Staff> staves_of(const Performance& performance);

/// The key as a transposing instrument reads it, and the transposition that leads to a signature within seven fifths.
Transposition transposition_in(Key key, Transposition transposition);

}  // namespace earscore
