#pragma once

#include "inference/note_reading.h"

namespace earscore {

/// One for each note.
std::vector<int> decide_spellings(const Performance& performance, const std::vector<KeyChange>& keys,
                                  const NoteReading& reading);

}  // namespace earscore
