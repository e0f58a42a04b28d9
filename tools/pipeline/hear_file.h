#pragma once

#include <filesystem>

#include "earscore/transcribe.h"

namespace earscore {

/// The notes, pedal and tuning of a recording; and its bends and frames, if the options ask for them.
/// It hears a little beyond `from` and `to`, and leaves the cutting to the caller.
Transcription hear_file(const std::filesystem::path& path, const Models& models, const TranscribeOptions& options);

}  // namespace earscore
