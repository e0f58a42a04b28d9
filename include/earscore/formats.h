#pragma once

// Transcriptions and scores as the bytes of files. docs/formats.md describes each format.

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "earscore/hints.h"
#include "earscore/score.h"
#include "earscore/transcription.h"

namespace earscore {

std::string to_musicxml(const Score& score);
/// Compressed MusicXML.
std::string to_mxl(const std::string& musicxml);
/// A4 pages.
std::string to_pdf(const std::string& musicxml);
/// The same pages, one below the other.
std::string to_svg(const std::string& musicxml);

enum class MidiTiming {
    performed,  ///< to the millisecond, under a tempo map that puts the beats on the file's grid
    written,
};

// These three take a complete transcription.
std::string to_midi(const Transcription& transcription, MidiTiming timing = MidiTiming::performed);
std::string to_json(const Transcription& transcription);
std::string to_tsv(const Transcription& transcription);

/// Only "notes" is required. What is missing, or no longer fits the notes after an edit, is left undecided.
Transcription from_json(std::string_view text);

/// A row a tap: its time in seconds, and perhaps a label that marks downbeats.
std::vector<Tap> read_taps(const std::filesystem::path& path);

struct OutputFile {
    std::filesystem::path path;
    std::string bytes;
};

enum class Existing { keep, replace };

/// Each file appears whole or not at all, and none does until all have been written out.
/// Throws `Error`, naming the file, if one cannot be written, or exists and is to be kept.
void write_files(const std::vector<OutputFile>& files, Existing existing);

}  // namespace earscore
