#pragma once

#include "inference/network.h"
#include "numeric/table.h"

namespace earscore {

/// Runs the beat or note network over a sequence of any length, and returns probabilities.
Table run_sequence(const Network& network, const Table& features);

}  // namespace earscore
