#pragma once

#include <stdexcept>

namespace earscore {

/// A fault in the input, the hints or the installation. The message is one line, written for the user;
/// it gives the cause and leaves naming the input file to the caller.
class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

}  // namespace earscore
