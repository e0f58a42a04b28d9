#pragma once

#include "earscore/review.h"
#include "json/json_layout.h"

namespace earscore {

/// docs/practising.md describes it.
Json review_json(const Review& review);

}  // namespace earscore
