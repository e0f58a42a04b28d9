#pragma once

// Drawing bar lines through beats, round those that the user has set.

#include "earscore/editing.h"

namespace earscore {

/// Whether the user has put a bar line at a beat, or a time signature, which needs one.
inline bool is_anchor(const Beat& beat) { return beat.locked.bar_line || beat.locked.signature; }

/// That of most of the beats from `first` up to `last`, or up to a signature that the user has set.
TimeSignature usual_signature(const std::vector<Beat>& beats, int first, int last);

/// Draws even bars through the beats from `first` up to `last`, one of which begins at `origin`. They begin anew at
/// each later anchor, in its signature if that is locked. What is left over before one, or before `last`, is a bar of
/// its own; a single beat lengthens the bar before.
void lay_bars(std::vector<Beat>& beats, int first, int last, int origin, TimeSignature signature);

void make_edit(Transcription& transcription, const MoveBarLines& edit);

}  // namespace earscore
