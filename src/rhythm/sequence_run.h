#pragma once

#include "music/table.h"
#include "network/network.h"

namespace earscore {

/// Runs the beat or note network over a sequence of any length, and returns probabilities.
Table run_sequence(const Network& network, const Table& features);

}  // namespace earscore
