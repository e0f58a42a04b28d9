#pragma once

#include "earscore/editing.h"

namespace earscore {

void make_edit(Transcription& transcription, const ScaleTempo& edit);

}  // namespace earscore
