#include "posix/installation.h"

#include <dlfcn.h>

namespace earscore {

std::filesystem::path library_folder() {
    static const char anchor = 0;
    Dl_info library{};
    dladdr(&anchor, &library);
    return std::filesystem::weakly_canonical(library.dli_fname).parent_path();
}

std::filesystem::path data_folder() { return library_folder().parent_path().parent_path() / "share/earscore"; }

}  // namespace earscore
