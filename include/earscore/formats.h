#pragma once

// Transcriptions and scores as the bytes of files. docs/formats.md describes each format.

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "earscore/hints.h"
#include "earscore/score.h"
#include "earscore/transcription.h"

namespace earscore {

/// Each is named for its extension.
enum class Format { musicxml, mxl, pdf, svg, mid, json, tsv, txt, npy, png, wav };

std::string to_string(Format format);
/// From "pdf" or ".PDF"; "midi" and "xml" are understood. Throws `Error`, listing `allowed`, if it is none of them.
Format parse_format(std::string_view extension, const std::vector<Format>& allowed);

enum class NoteIds { without, with };

/// With ids, each note head is "nINDEX-K", where INDEX is its note's in the transcription.
std::string to_musicxml(const Score& score, NoteIds ids = NoteIds::without);
/// Compressed MusicXML.
std::string to_mxl(const std::string& musicxml);
/// Pages of the size that earscore's MusicXML names; for any other, A4.
std::string to_pdf(const std::string& musicxml);
/// The same pages, one below the other.
std::string to_svg(const std::string& musicxml);
/// A drawing for each page, which keeps the notes' ids.
std::vector<std::string> to_svg_pages(const std::string& musicxml);

enum class MidiTiming {
    performed,  ///< to the millisecond, under a tempo map that puts the beats on the file's grid
    written,
};

/// What is undecided is left out.
std::string to_json(const Transcription& transcription);

// These two throw `Error` unless the transcription is complete.
std::string to_midi(const Transcription& transcription, MidiTiming timing = MidiTiming::performed);
std::string to_tsv(const Transcription& transcription);

/// The notes alone, with no bars: a track for each part.
std::string to_midi(const Performance& performance);

/// MIREX's multi-pitch format: every 10 ms, the time and the frequencies that sound.
std::string to_mirex(const Transcription& transcription);
/// Every 10 ms from 0, a probability for each of the 88 keys. Without `frames`, they are the notes' 0 and 1.
std::vector<float> pitch_probabilities(const Transcription& transcription);
/// The same as a NumPy file.
std::string to_npy(const Transcription& transcription);
/// A piano roll as SVG, over the spectrogram if there are `frames`.
std::string to_piano_roll(const Transcription& transcription);
/// One of earscore's SVG pictures as `svg`, `pdf` or `png`.
std::string convert_picture(const std::string& svg, Format format);

struct OutputFile {
    std::filesystem::path path;
    std::string bytes;
};

struct OutputOptions {
    NotationOptions notation;
    MidiTiming timing = MidiTiming::performed;
};

/// A complete transcription in any of its formats. What they share is made once.
class Outputs {
public:
    static const std::vector<Format>& formats();

    /// The transcription must outlive this.
    explicit Outputs(const Transcription& transcription, OutputOptions options = {})
        : transcription_(transcription), options_(std::move(options)) {}

    std::string bytes(Format format);
    /// That file; and if the options ask for `parts` and the format is a score's, one for each player beside it, such
    /// as NAME-violin.pdf.
    std::vector<OutputFile> files(const std::filesystem::path& path, Format format);
    /// "G major, 3/4, 116 beats a minute, 16 bars".
    std::string summary();

private:
    const Score& score();
    const std::string& musicxml();
    std::string midi() const;

    const Transcription& transcription_;
    OutputOptions options_;
    std::optional<Score> score_;
    std::optional<std::string> musicxml_;
};

/// Only "notes" is required. What has been changed in the text since it was saved is locked, and what is missing or
/// depends on such a change is left undecided.
Transcription from_json(std::string_view text);

/// A row a tap: its time in seconds, and perhaps a label that marks downbeats.
std::vector<Tap> parse_taps(std::string_view text);
std::vector<Tap> read_taps(const std::filesystem::path& path);

enum class Existing { keep, replace };

/// Each file appears whole or not at all, and none does until all have been written out. Missing folders are made.
/// Throws `Error`, naming the file, if one cannot be written, or exists and is to be kept.
void write_files(const std::vector<OutputFile>& files, Existing existing);

}  // namespace earscore
