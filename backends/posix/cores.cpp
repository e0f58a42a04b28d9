#include <sched.h>

#include "posix/parallel.h"

namespace earscore {

int thread_count(int wanted) {
    cpu_set_t allowed;  // a batch system or a container may give only a few of the machine's cores
    return wanted > 0 ? wanted : sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}

}  // namespace earscore
