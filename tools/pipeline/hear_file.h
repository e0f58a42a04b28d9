#pragma once

#include <filesystem>

#include "audio/audio_reader.h"
#include "earscore/transcribe.h"

namespace earscore {

/// The notes, pedal and tuning of a recording; and its bends and frames, if the options ask for them.
/// It hears a little beyond `from` and `to`, and leaves the cutting to the caller. `overhear` gets the same sound.
Transcription hear_file(const std::filesystem::path& path, const Models& models, const TranscribeOptions& options,
                        const std::function<void(std::span<const float>)>& overhear = {});

/// Reads the sound that `hear_file` hears, which begins at `start_of_hearing`.
AudioReport read_span(const std::filesystem::path& path, const TranscribeOptions& options, const AudioSink& take);
Seconds start_of_hearing(const TranscribeOptions& options);

}  // namespace earscore
