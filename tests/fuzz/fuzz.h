#pragma once

#include <cstdint>
#include <string_view>

#include "earscore/error.h"

/// Any input may be refused with an `Error`; nothing else may go wrong.
void tolerating_refusal(const auto& work) {
    try {
        work();
    } catch (const earscore::Error&) {  // NOLINT(bugprone-empty-catch)
    }
}

void fuzz(std::string_view bytes);

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {  // NOLINT(misc-definitions-in-headers)
    tolerating_refusal([&] { fuzz({bytes, size}); });
    return 0;
}
