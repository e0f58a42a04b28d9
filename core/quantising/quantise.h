#pragma once

#include "inference/note_reading.h"

namespace earscore {

std::vector<NoteRhythm> decide_rhythms(const Performance& performance, const BeatGrid& grid,
                                       const std::vector<Hand>& hands, const NoteReading& reading, const Hints& hints);

}  // namespace earscore
