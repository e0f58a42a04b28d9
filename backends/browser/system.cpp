// What the files of backends/posix do where there is no operating system: see cmake/Site.cmake.

#include <fcntl.h>
#include <unistd.h>

#include <map>

#include "audio/audio_reader.h"
#include "earscore/error.h"
#include "engraving/engraver.h"
#include "posix/installation.h"
#include "posix/memory.h"
#include "posix/module.h"
#include "posix/parallel.h"
#include "posix/scratch_file.h"

namespace earscore {

/// Threads need shared memory, which a browser gives only to hosts that send special headers.
int thread_count(int /*wanted*/) { return 1; }

std::filesystem::path data_folder() { return "/earscore"; }

void prefer_huge_pages(const void* /*start*/, std::size_t /*size*/) {}

void* module_symbol(const std::string& /*module*/, const char* name) {
    static const std::map<std::string, void*> linked{
        {"earscore_decode_audio", reinterpret_cast<void*>(earscore_decode_audio)},
        {"earscore_engrave", reinterpret_cast<void*>(earscore_engrave)},
        {"earscore_engrave_line", reinterpret_cast<void*>(earscore_engrave_line)},
        {"earscore_draw_pdf", reinterpret_cast<void*>(earscore_draw_pdf)},
        {"earscore_draw_png", reinterpret_cast<void*>(earscore_draw_png)},
    };
    if (!linked.contains(name)) throw Error("this cannot be done in a browser");
    return linked.at(name);
}

ScratchFile::ScratchFile() : file_(open("/tmp/new", O_CREAT | O_EXCL | O_RDWR, 0600)) {
    std::filesystem::rename("/tmp/new", path());
}

ScratchFile::~ScratchFile() {
    unlink(path().c_str());
    close(file_);
}

void ScratchFile::append(std::string_view bytes) const {
    if (write(file_, bytes.data(), bytes.size()) != std::ssize(bytes)) throw Error("the browser has no room for it");
}

std::filesystem::path ScratchFile::path() const { return "/tmp/upload-" + std::to_string(file_); }

}  // namespace earscore
