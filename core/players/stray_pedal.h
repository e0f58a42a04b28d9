#pragma once

#include "earscore/performance.h"

namespace earscore {

/// A room's ring passes for the pedal now and then, and most of all under the last chord. If a heard performance has
/// no pedal but such dabs, they are taken out, and the notes that they held keep the length that was heard.
void drop_stray_pedal(Performance& performance);

}  // namespace earscore
