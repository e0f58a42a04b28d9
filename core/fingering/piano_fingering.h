#pragma once

#include "earscore/score.h"

namespace earscore {

/// Fingers a keyboard's two staves. As in a teaching edition, a finger is shown where the hand takes a new position,
/// and not where it only plays the key that lies under it.
void add_fingering(ScorePart& part);

}  // namespace earscore
