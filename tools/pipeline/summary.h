#pragma once

#include "earscore/score.h"

namespace earscore {

/// "G major, 3/4, 116 beats a minute, 16 bars". Throws `Error` unless the transcription is complete.
std::string summary_of(const Transcription& transcription, const NotationOptions& options = {});

}  // namespace earscore
