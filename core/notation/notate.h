#pragma once

#include "earscore/score.h"

namespace earscore {

/// `notate` without repeat signs, multi-bar rests or line breaks: the score has a bar for each of `bars_of`.
Score notate_as_played(const Transcription& transcription, const NotationOptions& options = {});

/// Only its bars from `first` up to `last`, in a time that hardly depends on the length of the piece. The transcription
/// has its markings, and a style that `is_written_bar_by_bar`.
Score notate_bars(const Transcription& transcription, int first, int last);

/// Whether a bar depends only on the notes near it: arrangements and fingerings look at the whole piece.
bool is_written_bar_by_bar(const Transcription& transcription);

}  // namespace earscore
