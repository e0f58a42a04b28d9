#pragma once

#include <functional>

namespace earscore {

/// `wanted`, or if that is 0 the number of cores that this process may use.
int thread_count(int wanted);

/// Calls `work` with each number below `tasks`, on up to `thread_count(threads)` threads, of which this is one.
/// On this thread `between` is called after each task, with the share that is done. The first exception that either
/// throws stops further tasks, and is thrown on.
void in_parallel(int tasks, int threads, const std::function<void(int task)>& work,
                 const std::function<void(double share)>& between = {});

}  // namespace earscore
