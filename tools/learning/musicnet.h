#pragma once

// A data set in MusicNet's form: data/NAME.wav, and labels/NAME.csv whose times count samples at 44.1 kHz.

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "earscore/performance.h"

namespace earscore {

inline constexpr int musicnet_rate = 44100;

struct Label {
    Note note;
    int program = 0;
    std::optional<double> score_onset;  ///< quarters
    double score_duration = 0;
};

struct SetFiles {
    std::filesystem::path audio;
    std::filesystem::path labels;
    std::filesystem::path exact;  ///< MIDI with the velocities and the pedal, for a recording that came with them
};

SetFiles files_of(const std::filesystem::path& set, const std::string& name);

/// The names of a set's labelled recordings; none if the folder is no set.
std::vector<std::string> names_in(const std::filesystem::path& set);

std::string to_musicnet(std::vector<Label> labels);

/// Velocities are 0, for unknown. Throws `Error`, naming the line.
Performance from_musicnet(std::string_view csv);

/// The folder that a set was made from, which it notes in dataset.json; empty if it does not.
std::filesystem::path source_of(const std::filesystem::path& set);
void note_source(const std::filesystem::path& set, const std::filesystem::path& source);

}  // namespace earscore
