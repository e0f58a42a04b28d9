#pragma once

// Each pass decides the bars that are `open`, and leaves the others and whatever is locked.

#include "voicing/staff_chords.h"

namespace earscore {

struct OpenBars {
    const std::vector<BarSpan>& spans;
    std::vector<bool> open;  ///< for each of them
};

/// Of one staff, given its changes so far.
std::vector<ClefChange> decide_clefs(const Transcription& transcription, const OpenBars& bars, Staff staff,
                                     const std::vector<ClefChange>& before);

/// Of one part, likewise. There are none if all its notes are equally loud.
std::vector<DynamicMark> decide_dynamics(const Transcription& transcription, const OpenBars& bars, int part,
                                         const std::vector<DynamicMark>& before);

std::vector<TempoMark> decide_tempo_marks(const Transcription& transcription, const OpenBars& bars);

/// The slurs and hairpins of a piece that is marked for the first time. Its dynamics and voices are decided.
std::vector<Spanner> find_spanners(const Transcription& transcription, const std::vector<BarSpan>& bars);

/// Where four bars or more are played again straight away, note for note, or but for their last two.
std::vector<Repeat> find_repeats(const Transcription& transcription, const std::vector<BarSpan>& bars);

/// Where everybody holds on for about twice as long as the beats on both sides would have it, at a place where a phrase
/// can end. A player who often stops elsewhere too is faltering, and gets none.
void decide_fermatas(Transcription& transcription, const std::vector<BarSpan>& bars);

}  // namespace earscore
