#pragma once

#include "earscore/score.h"

namespace earscore {

/// `notate` without repeat signs, multi-bar rests or line breaks: the score has a bar for each of `bars_of`.
Score notate_as_played(const Transcription& transcription, const NotationOptions& options = {});

}  // namespace earscore
