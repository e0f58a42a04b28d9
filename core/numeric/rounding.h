#pragma once

#include <cmath>

namespace earscore {

inline int nearest(double value) { return static_cast<int>(std::lround(value)); }

}  // namespace earscore
