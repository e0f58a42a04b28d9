#pragma once

#include <filesystem>
#include <stdexcept>

namespace earscore {

/// A fault in the input, the hints or the installation. The message is one line, written for the user;
/// it gives the cause and leaves naming the input file to the caller.
class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Puts a file's name before the message of any `Error` that `work` throws.
auto naming(const std::filesystem::path& file, const auto& work) {
    try {
        return work();
    } catch (const Error& error) {
        throw Error(file.string() + ": " + error.what());
    }
}

/// In bytes: of any file but a recording, and of what an archive unpacks to.
inline constexpr std::size_t largest_file = 500'000'000;

// For an input past the limits in performance.h.
inline Error too_many_notes() { return Error{"holds more than two million notes"}; }
inline Error too_long() { return Error{"lasts more than 12 hours"}; }

}  // namespace earscore
