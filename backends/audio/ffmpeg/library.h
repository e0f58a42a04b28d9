#pragma once

// FFmpeg's headers, with owners for its objects and exceptions for its faults.

extern "C" {
#include <libavcodec/ac3_parser.h>
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libswresample/swresample.h>
}

#include <array>
#include <memory>
#include <string>

#include "earscore/error.h"

namespace earscore {

template <auto release>
struct Releaser {
    void operator()(auto* pointer) const { release(&pointer); }
};

template <class T, auto release>
using Owned = std::unique_ptr<T, Releaser<release>>;

/// Returns a status that is no fault.
inline int check(int status, const std::string& failure) {
    if (status >= 0) return status;
    std::array<char, AV_ERROR_MAX_STRING_SIZE> cause{};
    av_strerror(status, cause.data(), cause.size());
    throw Error(failure + " (" + cause.data() + ")");
}

}  // namespace earscore
