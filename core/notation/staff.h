#pragma once

// Notation is a series of passes. The first ones see a staff's music as an unbroken stream of chords, timed in
// quarters from the first bar's first beat; the later ones see bars.

#include <vector>

#include "earscore/score.h"

namespace earscore {

/// Notes of one staff that begin and end together.
struct StaffChord {
    Fraction onset;
    Fraction end;
    std::vector<NoteHead> heads;  ///< from the bottom up
    std::vector<NoteHead> graces;
    Articulation articulation;
    int voice = 0;  ///< 0 or 1
    Stem stem = Stem::free;
};

/// The music of one hand or instrument, in order of onset, at its written pitch.
std::vector<StaffChord> gather_chords(const Transcription& transcription, const std::vector<BarSpan>& bars, int part,
                                      Hand hand);

/// Deals the chords out to two voices. Where a third would be needed, a held note is cut short.
void separate_voices(std::vector<StaffChord>& chords, const std::vector<BarSpan>& bars);

/// Each note's voice, numbered through the score from 1; 0 for a note that is not principal.
std::vector<int> voices_of(const Transcription& transcription, const std::vector<BarSpan>& bars);

/// One voice of one bar, from `start` on, with its ties, rests and tuplets. `chords` may reach beyond the bar.
Voice write_voice(const std::vector<const StaffChord*>& chords, const BarSpan& bar, Fraction start);

void add_beams(Voice& voice, const BarSpan& bar);

/// Chooses each bar's clef and octave sign.
void add_clefs(ScorePart& part, int staff);

void add_accidentals(ScorePart& part, int staff);

/// The key as a transposing instrument reads it, and the transposition that leads to a signature within seven fifths.
Transposition transposition_in(Key key, Transposition transposition);

/// Whether a length can be written without a tuplet.
constexpr bool is_plain(Fraction quarters) { return (quarters.denominator() & (quarters.denominator() - 1)) == 0; }

}  // namespace earscore
