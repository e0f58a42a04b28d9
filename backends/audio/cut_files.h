#pragma once

#include <istream>

namespace earscore {

/// Whether a WAV or Ogg file ends before it says it does, or a WAV file goes on after that, as when a recorder lost
/// power. FFmpeg notices neither.
bool misstates_its_end(std::istream& file);

}  // namespace earscore
