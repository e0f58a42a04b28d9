#pragma once

#include <filesystem>

namespace earscore {

/// Whether a WAV or Ogg file ends before it says it does. FFmpeg takes what is left of these for the whole.
bool ends_early(const std::filesystem::path& path);

}  // namespace earscore
