#pragma once

#include <vector>

#include "earscore/models.h"
#include "earscore/transcription.h"

namespace earscore {

/// For each note of a complete transcription, whether it is the tune. That is one line, which never has two notes of
/// one chord. Where a voice's line is laid over a piano part it is what is sung, without the introduction and
/// interludes; in other piano music it goes on throughout. Of an ensemble it is one part's at a time, and a singer's if
/// there is one.
std::vector<bool> find_melody(const Transcription& transcription, const Models& models);

}  // namespace earscore
