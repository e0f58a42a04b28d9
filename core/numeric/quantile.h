#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

namespace earscore {

/// The value that a `share` of the others lie below. `values` is not empty.
inline double quantile(std::vector<double> values, double share) {
    const auto nth = values.begin() + std::lround(share * static_cast<double>(values.size() - 1));
    std::nth_element(values.begin(), nth, values.end());
    return *nth;
}

inline double median(std::vector<double> values) { return quantile(std::move(values), 0.5); }

}  // namespace earscore
