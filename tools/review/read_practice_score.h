#pragma once

#include <filesystem>

#include "earscore/models.h"
#include "following/practice_score.h"

namespace earscore {

/// MusicXML as it is; MIDI and earscore's JSON as `transcribe` writes them. Throws `Error`, naming the file.
PracticeScore read_practice_score(const std::filesystem::path& path, const Models& models);

}  // namespace earscore
