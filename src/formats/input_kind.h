#pragma once

#include <filesystem>

namespace earscore {

enum class InputKind { audio, midi, json };

/// By content. Whatever is not MIDI or JSON is left to FFmpeg. Throws `Error` if the file is missing or empty.
InputKind kind_of(const std::filesystem::path& path);

}  // namespace earscore
