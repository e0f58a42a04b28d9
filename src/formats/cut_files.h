#pragma once

#include <istream>

namespace earscore {

/// Whether a WAV or Ogg file ends before it says it does. FFmpeg takes what is left of these for the whole.
bool ends_early(std::istream& file);

}  // namespace earscore
