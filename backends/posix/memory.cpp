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

void keep_memory_at_hand() {
    constexpr int largest_kept = 32 << 20;
    mallopt(M_MMAP_THRESHOLD, largest_kept);
    mallopt(M_TRIM_THRESHOLD, 2 * largest_kept);
    constexpr std::size_t size = largest_kept - (1 << 20);
    const auto first = std::make_unique_for_overwrite<char[]>(size);
    const auto second = std::make_unique_for_overwrite<char[]>(size);
    prefer_huge_pages(first.get(), size);
    prefer_huge_pages(second.get(), size);
}

void release_free_memory() { malloc_trim(0); }

}  // namespace earscore
