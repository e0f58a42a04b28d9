#pragma once

#include <functional>
#include <string>

#include "earscore/models.h"

namespace earscore {

/// Serves the page to this machine alone, until the program ends. Port 0 is any that is free.
/// `ready` is told the page's address once it can be opened. Throws `Error` if the port cannot be had.
void serve(int port, const Models& models, const std::function<void(const std::string& address)>& ready);

}  // namespace earscore
