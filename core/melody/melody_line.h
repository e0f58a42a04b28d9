#pragma once

#include "earscore/transcription.h"
#include "numeric/table.h"

namespace earscore {

/// Flags the notes of one line, from a row for each note with the probability of each `Prominence`.
std::vector<bool> trace_melody(const Transcription& transcription, const Table& prominence);

}  // namespace earscore
