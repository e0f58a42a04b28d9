#pragma once

#include <span>

namespace earscore {

/// The magnitudes of the `size / 2 + 1` bins of so many real samples, not scaled. It is for the filter bank's two
/// windows alone, of 640 and 2560 samples, where KISS FFT is three times as slow and would be a tenth of all hearing.
template <int size>
void find_magnitudes(std::span<const float> samples, std::span<float> magnitudes);

}  // namespace earscore
