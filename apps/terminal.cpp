#include "terminal.h"

#include <fmt/format.h>
#include <unistd.h>

#include <atomic>

#include "text/unicode.h"

namespace earscore::cli {
namespace {

std::atomic<bool> bar_is_visible = false;

const char* wiping() { return bar_is_visible.exchange(false) ? "\r\033[K" : ""; }

}  // namespace

void say(const std::string& line) { std::fputs((wiping() + clean_text(line) + "\n").c_str(), stderr); }

void complain(const std::string& line) { say("earscore: " + line); }

ProgressBar::~ProgressBar() { std::fputs(wiping(), stderr); }

void ProgressBar::show(double share) {
    constexpr int width = 24;
    if (Clock::now() < due_ || isatty(STDERR_FILENO) == 0) return;
    due_ = Clock::now() + std::chrono::milliseconds(100);
    const std::string done(static_cast<std::size_t>(share * width), '#');
    fmt::print(stderr, "\r\033[K{:.32} [{:-<{}}] {:3.0f}%", clean_text(label_), done, width, 100 * share);
    bar_is_visible = true;
}

}  // namespace earscore::cli
