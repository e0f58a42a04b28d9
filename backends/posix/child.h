#pragma once

#include <sys/types.h>

#include <string>
#include <string_view>
#include <vector>

namespace earscore {

/// Another program, found on the PATH and started without a shell. It reads what is sent to it on its standard input.
class Child {
public:
    enum class Output { shown, hidden };

    /// A program that cannot be started takes nothing and has failed.
    explicit Child(const std::vector<std::string>& command, Output output = Output::shown);
    Child(const Child&) = delete;
    Child& operator=(const Child&) = delete;
    ~Child() { succeeded(); }

    /// False once it has stopped reading.
    bool send(std::string_view bytes) const;
    /// Ends its input, and waits for it.
    bool succeeded();

private:
    pid_t process_ = -1;
    int input_ = -1;
    int status_ = -1;
};

}  // namespace earscore
