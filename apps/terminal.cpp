#include "terminal.h"

#include <fmt/format.h>
#include <unistd.h>

#include "formats/text.h"

namespace earscore::cli {

void say(const std::string& line) { fmt::print(stderr, "{}\n", clean_text(line)); }

void complain(const std::string& line) { say("earscore: " + line); }

void ProgressBar::show(const std::string& step, double share) {
    constexpr int width = 24;
    if ((Clock::now() < due_ && !(visible_ && step != step_)) || isatty(STDERR_FILENO) == 0) return;
    due_ = Clock::now() + std::chrono::milliseconds(100);
    visible_ = true;
    step_ = step;
    const std::string done(static_cast<std::size_t>(share * width), '#');
    fmt::print(stderr, "\r\033[K{:.32} [{:-<{}}] {:3.0f}% {}", clean_text(label_), done, width, 100 * share, step);
}

void ProgressBar::wipe() {
    if (visible_) std::fputs("\r\033[K", stderr);
    visible_ = false;
}

}  // namespace earscore::cli
