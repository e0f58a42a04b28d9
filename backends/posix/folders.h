#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "earscore/error.h"

namespace earscore {

bool has_audio_extension(const std::filesystem::path& path);
bool has_midi_extension(const std::filesystem::path& path);
bool has_music_extension(const std::filesystem::path& path);

/// The file that makes its folder a data set.
inline constexpr const char* dataset_file = "dataset.json";

struct UnreadableFolder {
    std::filesystem::path path;
    std::string cause;  ///< as the message of an `Error`
};

struct FolderListing {
    std::vector<std::filesystem::path> files;
    std::vector<UnreadableFolder> unreadable;
};

/// In order, from its subfolders too, but not from hidden ones, data sets or `except`.
/// Throws `Error` if the folder itself cannot be read.
FolderListing list_folder(const std::filesystem::path& folder, const std::filesystem::path& except = {});

/// The same files, for work that needs them all: throws `Error` if a subfolder cannot be read.
std::vector<std::filesystem::path> files_under(const std::filesystem::path& folder);

/// Those of them that are named as audio, video or MIDI. Throws `no_music()` if there are none.
std::vector<std::filesystem::path> music_under(const std::filesystem::path& folder);

inline Error no_music() { return Error{"holds no audio, video or MIDI files"}; }

/// The one name of a file, however it is reached.
std::filesystem::path true_path(const std::filesystem::path& path);

}  // namespace earscore
