#pragma once

#include "earscore/formats.h"

namespace earscore {

/// `write_files` for files of both sorts at once: `fresh` ones must not exist, and `replacing` ones may.
void write_files(const std::vector<OutputFile>& fresh, const std::vector<OutputFile>& replacing);

/// To a file descriptor. If it fails, `errno` has the cause.
bool write_all(int file, std::string_view bytes);

}  // namespace earscore
