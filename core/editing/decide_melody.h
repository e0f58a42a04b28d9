#pragma once

#include "earscore/models.h"
#include "earscore/transcription.h"

namespace earscore {

/// Tells the notes of a complete transcription that have not been told whether they are the tune's. One that is added
/// after the tune was found is meant to be seen, so it is.
void decide_melody(Transcription& transcription, const Models& models);

}  // namespace earscore
