#include "posix/scratch_file.h"

#include <fcntl.h>
#include <unistd.h>

#include "earscore/error.h"

namespace earscore {
namespace {

void check(bool succeeded) {
    if (!succeeded) throw Error("cannot write a temporary file (" + std::generic_category().message(errno) + ")");
}

}  // namespace

ScratchFile::ScratchFile() {
    std::string name = std::filesystem::temp_directory_path() / "earscore-XXXXXX";
    file_ = mkostemp(name.data(), O_CLOEXEC);
    check(file_ >= 0);
    unlink(name.c_str());
}

ScratchFile::~ScratchFile() { close(file_); }

void ScratchFile::append(std::string_view bytes) const { check(write_all(file_, bytes)); }

std::filesystem::path ScratchFile::path() const { return "/proc/self/fd/" + std::to_string(file_); }

bool write_all(int file, std::string_view bytes) {
    while (!bytes.empty()) {
        const ssize_t written = write(file, bytes.data(), bytes.size());
        if (written < 0 && errno != EINTR) return false;
        bytes.remove_prefix(static_cast<std::size_t>(std::max<ssize_t>(written, 0)));
    }
    return true;
}

}  // namespace earscore
