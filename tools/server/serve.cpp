#include "earscore/server.h"
#include "posix/module.h"

namespace earscore {

void serve(int port, const Models& models, const std::function<void(const std::string& address)>& ready) {
    module_function<decltype(serve)>("server", "earscore_serve")(port, models, ready);
}

}  // namespace earscore
