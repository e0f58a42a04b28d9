#pragma once

// Hymns and chorales: four voices, two on each staff.

#include "earscore/transcription.h"

namespace earscore {

/// Whether a keyboard's notes mostly sound two in each hand, hardly ever more, and not just as octaves.
bool is_in_four_parts(const Transcription& transcription, int part);

}  // namespace earscore
