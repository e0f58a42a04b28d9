#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>

namespace earscore {

/// Gives memory back to the system once the page has gone quiet. The allocator keeps whatever was freed.
class Tidier {
public:
    Tidier();

    /// Any thread may call it.
    void note_an_answer();

private:
    void tidy_when_quiet(const std::stop_token& stop);

    std::mutex mutex_;
    std::condition_variable_any answered_;
    bool has_news_ = false;
    std::jthread thread_;
};

}  // namespace earscore
