#include "posix/installation.h"

#include <dlfcn.h>

#include <cstdlib>

namespace earscore {

std::filesystem::path library_folder() {
    static const char anchor = 0;
    Dl_info library{};
    dladdr(&anchor, &library);
    return std::filesystem::weakly_canonical(library.dli_fname).parent_path();
}

std::filesystem::path data_folder() { return library_folder().parent_path().parent_path() / "share/earscore"; }

std::filesystem::path cache_folder() {
    const auto folder_in = [](const char* variable) {
        const char* value = std::getenv(variable);
        return std::filesystem::path(value && *value == '/' ? value : "");
    };
    if (const auto chosen = folder_in("XDG_CACHE_HOME"); !chosen.empty()) return chosen / "earscore";
    return folder_in("HOME").empty() ? "/dev/null" : folder_in("HOME") / ".cache/earscore";
}

}  // namespace earscore
