#pragma once

#include "earscore/performance.h"

namespace earscore {

/// Moves its notes and its pedal later.
void delay(Performance& performance, Seconds time);

}  // namespace earscore
