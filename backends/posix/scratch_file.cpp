#include "posix/scratch_file.h"

#include <fcntl.h>
#include <unistd.h>

#include "earscore/error.h"
#include "posix/write_files.h"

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

}  // namespace earscore
