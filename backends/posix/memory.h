#pragma once

#include <cstddef>

namespace earscore {

/// For memory that is about to be filled. With small pages, touching 100 MB takes longer than computing it.
void prefer_huge_pages(const void* start, std::size_t size);

/// Hands the memory that has been freed back to the system.
void release_free_memory();

/// For a program's start. Large tables come and go, and taking each from the system anew, a page at a time, costs a
/// sixth of a MIDI file's time.
void keep_memory_at_hand();

}  // namespace earscore
