#include "posix/parallel.h"

#include <algorithm>
#include <atomic>
#include <future>
#include <vector>

namespace earscore {

void in_parallel(int tasks, int threads, const std::function<void(int task)>& work,
                 const std::function<void(double share)>& between) {
    std::atomic<int> next = 0;
    const auto drain = [&](bool reports) {
        try {
            for (int task = next++; task < tasks; task = next++) {
                work(task);
                if (reports && between) between((task + 1.0) / tasks);
            }
        } catch (...) {
            next = tasks;
            throw;
        }
    };
    std::vector<std::future<void>> helpers;
    for (int helper = 1; helper < std::min(tasks, thread_count(threads)); ++helper)
        helpers.push_back(std::async(std::launch::async, drain, false));
    drain(true);
    for (std::future<void>& helper : helpers) helper.get();
}

}  // namespace earscore
