#pragma once

#include <filesystem>
#include <string>

namespace earscore {

/// Throws `Error` with the cause if the file is missing, unreadable, empty or larger than `largest_file`.
std::string read_file(const std::filesystem::path& path);
/// Its first `most` bytes.
std::string read_file(const std::filesystem::path& path, std::size_t most);

}  // namespace earscore
