#pragma once

// Each command takes its arguments, already parsed, and returns the exit status.

#include <filesystem>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "earscore/transcribe.h"

namespace earscore::cli {

inline constexpr int failed_input = 1;
inline constexpr int wrong_call = 2;

/// Arguments that make no sense together.
struct WrongCall : std::runtime_error {
    using std::runtime_error::runtime_error;
};

struct TranscribeArguments {
    std::vector<std::string> inputs;
    std::vector<std::string> outputs;
    std::string out_dir;
    std::vector<std::string> formats{"musicxml", "pdf"};
    std::string taps;
    std::string models;
    std::optional<std::string> title;
    TranscribeOptions options;
    NotationOptions notation;
    bool force = false;
    bool quantize = false;
    bool quiet = false;
};

struct EvaluateArguments {
    std::string estimate;
    std::string reference;
    bool json = false;
};

int run(const TranscribeArguments& arguments);
int run(const EvaluateArguments& arguments);

}  // namespace earscore::cli
