#pragma once

// Teaches the players network the instruments that a data set's labels name.

#include <filesystem>
#include <span>

#include "augmentation/recorded_example.h"
#include "earscore/models.h"

namespace earscore {

bool is_all_pianos(const Performance& labels);

/// Its targets have the number of a `Timbre` for each key that sounds, and -1 for the others.
HearingExample timbre_example(std::span<const LabelledRecording> recordings, std::uint64_t seed, int frames);

/// The share of the labelled notes that are taken for the right instrument.
double timbre_accuracy(const std::filesystem::path& audio, const Performance& labels, const Models& models,
                       int threads);

}  // namespace earscore
