#pragma once

// What the commands print on standard error. Any thread may call these.

#include <chrono>
#include <string>

namespace earscore::cli {

/// Prints one line, in place of any progress bar. Control characters, which file names may hold, are not passed on.
void say(const std::string& line);

/// The same, after the program's name.
void complain(const std::string& line);

/// Appears only on a terminal, once the work has lasted a moment, and is wiped at the end.
class ProgressBar {
public:
    explicit ProgressBar(std::string label) : label_(std::move(label)) {}
    ProgressBar(const ProgressBar&) = delete;
    ProgressBar& operator=(const ProgressBar&) = delete;
    ~ProgressBar();

    void show(double share);

private:
    using Clock = std::chrono::steady_clock;

    std::string label_;
    Clock::time_point due_ = Clock::now() + std::chrono::milliseconds(250);
};

}  // namespace earscore::cli
