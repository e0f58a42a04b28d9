#include "server/http/tidier.h"

#include <chrono>
#include <utility>

#include "posix/memory.h"

namespace earscore {

Tidier::Tidier() : thread_([this](const std::stop_token& stop) { tidy_when_quiet(stop); }) {}

void Tidier::note_an_answer() {
    const std::scoped_lock lock(mutex_);
    has_news_ = true;
    answered_.notify_one();
}

void Tidier::tidy_when_quiet(const std::stop_token& stop) {
    constexpr std::chrono::milliseconds quiet(500);  // longer than between a microphone's blocks
    const auto take_news = [this] { return std::exchange(has_news_, false); };
    std::unique_lock lock(mutex_);
    while (answered_.wait(lock, stop, take_news)) {
        while (answered_.wait_for(lock, stop, quiet, take_news)) {
        }
        lock.unlock();
        release_free_memory();
        lock.lock();
    }
}

}  // namespace earscore
