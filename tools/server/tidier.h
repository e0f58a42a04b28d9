#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>

#include "earscore/models.h"

namespace earscore {

/// Gives memory back to the system once the page has gone quiet. Each request that runs beside another takes its own
/// copy of a network, and the allocator keeps whatever was freed.
class Tidier {
public:
    explicit Tidier(const Models& models);

    /// Any thread may call it.
    void note_an_answer();

private:
    void tidy_when_quiet(const std::stop_token& stop);

    const Models& models_;
    std::mutex mutex_;
    std::condition_variable_any answered_;
    bool has_news_ = false;
    std::jthread thread_;
};

}  // namespace earscore
