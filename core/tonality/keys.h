#pragma once

#include "inference/note_reading.h"

namespace earscore {

/// With a grid, keys change only at bar lines.
std::vector<KeyChange> decide_keys(const Performance& performance, const BeatGrid& grid, const NoteReading& reading);

}  // namespace earscore
