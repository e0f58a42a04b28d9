#pragma once

#include "inference/note_reading.h"

namespace earscore {

/// One for each note.
std::vector<Hand> decide_hands(const Performance& performance, const NoteReading& reading);

}  // namespace earscore
