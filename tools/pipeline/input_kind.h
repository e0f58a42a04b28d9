#pragma once

#include <filesystem>
#include <optional>

#include "earscore/performance.h"
#include "posix/scratch_file.h"

namespace earscore {

enum class InputKind { audio, midi, json, musicxml };

/// By content. Whatever is none of the others is left to FFmpeg. Throws `Error` if the file is missing or empty.
InputKind kind_of(const std::filesystem::path& path);

/// The notes of a file of the kind `midi` or `json`.
Performance read_performance(const std::filesystem::path& path);

/// Whether a MIDI or MusicXML file names earscore as the program that saved it last. False if it cannot be read.
bool is_signed_by_earscore(const std::filesystem::path& path);

/// A file's name as the title of its music.
std::string title_of(const std::filesystem::path& path);

/// Standard input ("-") or a pipe, which can be read only once.
bool is_stream(const std::filesystem::path& path);

/// An input that can be read more than once: a stream is copied to a temporary file.
class Input {
public:
    explicit Input(std::filesystem::path path);

    const std::filesystem::path& path() const { return path_; }

private:
    std::optional<ScratchFile> copy_;
    std::filesystem::path path_;
};

}  // namespace earscore
