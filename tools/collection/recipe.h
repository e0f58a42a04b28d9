#pragma once

#include <string>

#include "earscore/settings.h"

namespace earscore {

/// A digest of all that decides a transcription's outputs, but for the input: the settings, the models and the version.
std::string recipe_of(const Settings& settings, const Models& models);

/// Of the weights. It is empty if their file cannot be read, which running the network reports.
std::string digest_of(const Network& network);

}  // namespace earscore
