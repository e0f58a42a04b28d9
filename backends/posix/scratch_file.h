#pragma once

#include <filesystem>
#include <string_view>

namespace earscore {

/// A temporary file that has no name in any folder, and so is gone when it is closed, however the program ends.
class ScratchFile {
public:
    /// It and `append` throw `Error` if the disk refuses.
    ScratchFile();
    ScratchFile(const ScratchFile&) = delete;
    ScratchFile& operator=(const ScratchFile&) = delete;
    ~ScratchFile();

    void append(std::string_view bytes) const;
    /// Valid in this process.
    std::filesystem::path path() const;

private:
    int file_;
};

}  // namespace earscore
