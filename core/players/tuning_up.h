#pragma once

#include <span>

#include "earscore/performance.h"

namespace earscore {

/// How many of the first notes are only tuning up: long or repeated tones on the A, the B flat or the open strings,
/// with a silence before the music.
int notes_of_tuning_up(std::span<const Note> notes);

}  // namespace earscore
