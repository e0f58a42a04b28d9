#pragma once

// What the commands print on standard error.

#include <chrono>
#include <string>

namespace earscore::cli {

/// Prints one line. Control characters, which file names may hold, are not passed on to the terminal.
void say(const std::string& line);

/// The same, after the program's name.
void complain(const std::string& line);

/// Appears only on a terminal, once the work has lasted a moment, and is wiped at the end.
class ProgressBar {
public:
    explicit ProgressBar(std::string label) : label_(std::move(label)) {}
    ProgressBar(const ProgressBar&) = delete;
    ProgressBar& operator=(const ProgressBar&) = delete;
    ~ProgressBar() { wipe(); }

    void show(const std::string& step, double share);
    void wipe();

private:
    using Clock = std::chrono::steady_clock;

    std::string label_;
    std::string step_;
    Clock::time_point due_ = Clock::now() + std::chrono::milliseconds(250);
    bool visible_ = false;
};

}  // namespace earscore::cli
