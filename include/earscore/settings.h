#pragma once

// Every option of a transcription by its name, as text. The command, the page and Python all set them this way.

#include <span>
#include <string_view>

#include "earscore/transcribe.h"

namespace earscore {

struct Settings {
    TranscribeOptions transcribe;
    OutputOptions output;
};

struct Option {
    std::string_view name;   ///< "time-signature"
    std::string_view value;  ///< what its text stands for, as in "BPM"; empty for a switch, which takes "true"
    std::string_view group;
    std::string_view help;
    void (*set)(Settings& settings, std::string_view text);
};

std::span<const Option> transcription_options();

/// Throws `Error` if there is no such option, or its text cannot be read.
void set_option(Settings& settings, std::string_view name, std::string_view text);

/// Throws `Error` if options contradict each other.
void check_settings(const Settings& settings);
void check_hints(const Hints& hints);

/// The options, with those of a style set on top. Throws `Error` if it has one that is unknown or cannot be read.
NotationOptions styled(const NotationOptions& options, const ScoreStyle& style);

}  // namespace earscore
