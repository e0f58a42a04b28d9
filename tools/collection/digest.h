#pragma once

// Telling whether content has changed. Digests are stored in records, so the function must stay as it is.
// It guards against accidents, not against forgery.

#include <filesystem>
#include <string>
#include <string_view>

namespace earscore {

/// Sixteen hexadecimal digits.
std::string digest_of(std::string_view bytes);

/// The same of a file of any size. Throws `Error` with the cause if it cannot be read.
std::string digest_of_file(const std::filesystem::path& path);

/// What the file system says of a file without reading it. It changes whenever the content does, even under `cp -p`,
/// since no program can set the time of the last status change.
struct Stamp {
    std::string text;  ///< empty for anything but a regular file
    /// A clock may tick as seldom as every two seconds, so until then a further change could leave the same stamp.
    bool is_settled = false;
};

Stamp stamp_of(const std::filesystem::path& path);

}  // namespace earscore
