#pragma once

// Each function adds a command with its options. What the command does is a callback, which sets `status`.

#include <CLI/CLI.hpp>
#include <filesystem>
#include <stdexcept>
#include <string>
#include <vector>

#include "earscore/collection.h"

namespace earscore::cli {

inline constexpr int failed_input = 1;
inline constexpr int wrong_call = 2;

/// Arguments that make no sense together.
struct WrongCall : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// Throws any `Error` of `work` on as a `WrongCall`, after `prefix`.
auto as_call(const auto& work, const std::string& prefix = "") {
    try {
        return work();
    } catch (const Error& error) {
        throw WrongCall(prefix + error.what());
    }
}

void add_transcribe(CLI::App& app, int& status);
void add_listen(CLI::App& app);
void add_align(CLI::App& app);
void add_review(CLI::App& app);
void add_follow(CLI::App& app);
void add_dataset(CLI::App& app, int& status);
void add_train(CLI::App& app);
void add_evaluate(CLI::App& app, int& status);
void add_explain(CLI::App& app, int& status);
void add_serve(CLI::App& app);
void add_manuals(CLI::App& app);

/// The options that most commands have.
struct Common {
    std::string model_folder;
    int threads = 0;
    bool quiet = false;

    void add_to(CLI::App& command);
    void add_model_to(CLI::App& command);
    Models models() const;
};

/// -o and --force.
struct OutputArguments {
    std::vector<std::string> paths;
    bool force = false;

    CLI::Option* add_to(CLI::App& command, const std::vector<Format>& formats);
    /// Throws `WrongCall` for another format.
    std::vector<Target> targets() const;
    /// The same, and throws `Error` if one may not be written.
    std::vector<Target> open(const std::vector<std::filesystem::path>& inputs) const;
    void write(const std::vector<Target>& targets, const std::function<std::string(Format)>& bytes) const;

private:
    std::vector<Format> formats_;
};

/// Adds the library's options of one group, or of all.
void add_settings(CLI::App& command, Settings& settings, std::string_view group = "");

/// --raw, for sound on standard input.
CLI::Option* add_raw_rate(CLI::App& command, int& rate);

/// --beats, among the hints.
struct TapsArgument {
    std::string path;

    void add_to(CLI::App& command);
    /// Reads the file, if one was given.
    void apply_to(Hints& hints) const;
};

/// Throws `WrongCall` for standard input, which has no name to give its outputs.
void check_is_named(const std::string& input);

}  // namespace earscore::cli
