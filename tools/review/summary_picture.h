#pragma once

#include "drawing/picture.h"
#include "earscore/review.h"

namespace earscore {

/// The passages that need work, and the tempo, loudness and faults of each bar.
Picture summary_picture(const Review& review);

}  // namespace earscore
