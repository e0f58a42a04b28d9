#include "posix/parallel.h"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <vector>

namespace earscore {

int thread_count(int wanted) {
    cpu_set_t allowed;  // a batch system or a container may give only a few of the machine's cores
    return wanted > 0 ? wanted : sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}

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
