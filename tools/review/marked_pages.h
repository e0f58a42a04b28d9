#pragma once

#include "earscore/review.h"

namespace earscore {

/// The score's pages as SVG, with the last take's findings drawn over them. The engraving itself is not changed.
/// Each finding is a group of the class "finding", whose `data-finding` is its index.
std::vector<std::string> marked_pages(const Review& review);

}  // namespace earscore
