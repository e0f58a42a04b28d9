#pragma once

#include <filesystem>
#include <vector>

namespace earscore {

bool has_audio_extension(const std::filesystem::path& path);
bool has_midi_extension(const std::filesystem::path& path);

/// In order, from its subfolders too, but not from hidden ones or from `except`. Throws `Error` if it cannot be read.
std::vector<std::filesystem::path> files_under(const std::filesystem::path& folder,
                                               const std::filesystem::path& except = {});

/// Those of them that are named as audio, video or MIDI. Throws `Error` if there are none.
std::vector<std::filesystem::path> music_under(const std::filesystem::path& folder,
                                               const std::filesystem::path& except = {});

/// The one name of a file, however it is reached.
std::filesystem::path true_path(const std::filesystem::path& path);

}  // namespace earscore
