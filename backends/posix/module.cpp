#include "posix/module.h"

#include <dlfcn.h>

#include "earscore/error.h"
#include "posix/installation.h"

namespace earscore {

void* module_symbol(const std::string& module, const char* name) {
    void* library = dlopen((library_folder() / ("libearscore-" + module + ".so")).c_str(), RTLD_LAZY);
    void* symbol = library ? dlsym(library, name) : nullptr;
    if (!symbol) throw Error(std::string("earscore is not installed whole (") + dlerror() + ")");
    return symbol;
}

}  // namespace earscore
