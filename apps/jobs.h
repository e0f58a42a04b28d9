#pragma once

// Works out from the arguments which files are to be made from which.

#include "commands.h"

namespace earscore::cli {

enum class Format { musicxml, mxl, pdf, svg, mid, json, tsv };

struct Target {
    std::filesystem::path path;
    Format format = Format::musicxml;
};

struct Job {
    std::filesystem::path input;
    std::vector<Target> targets;
    std::string obstacle;  ///< why it cannot be done, if it cannot
};

/// Throws `WrongCall`. No job is allowed to write over an input, another job's output or, without `force`, any file.
std::vector<Job> plan_jobs(const TranscribeArguments& arguments);

}  // namespace earscore::cli
