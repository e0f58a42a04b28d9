#include "posix/memory.h"

#include <malloc.h>
#include <sys/mman.h>

#include <memory>

namespace earscore {

void prefer_huge_pages(const void* start, std::size_t size) {
    constexpr std::size_t huge_page = 2 << 20;
    void* first = const_cast<void*>(start);
    if (std::align(huge_page, huge_page, first, size) != nullptr)
        madvise(first, size - size % huge_page, MADV_HUGEPAGE);
}

void release_free_memory() { malloc_trim(0); }

}  // namespace earscore
