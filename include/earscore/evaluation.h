#pragma once

// Figures that compare an estimate with a reference. All are shares, from 0 to 1 (Etot can pass 1).
// Notes, frames and beats follow mir_eval (Raffel et al. 2014); docs/evaluation.md defines each figure.

#include <filesystem>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "earscore/performance.h"

namespace earscore {

struct Retrieval {
    double precision = 0;
    double recall = 0;
    double f1 = 0;

    static Retrieval of(std::size_t hits, std::size_t references, std::size_t estimates);
};

struct NoteScores {
    Retrieval onset;          ///< right pitch, onset within 50 ms
    Retrieval with_offset;    ///< and offset within 50 ms or 20% of the true length
    Retrieval with_velocity;  ///< and velocity within 10% of the range, after a linear fit
};

/// MIREX's multi-pitch figures on 10 ms frames. A unison counts once.
struct FrameScores {
    Retrieval pitches;
    double accuracy = 0;
    double total_error = 0;  ///< Etot
};

enum class Offsets { ignored, compared };

/// The largest set of (reference, estimate) index pairs in which no note appears twice.
std::vector<std::pair<int, int>> match_notes(std::span<const Note> reference, std::span<const Note> estimate,
                                             Offsets offsets);

NoteScores score_notes(std::span<const Note> reference, std::span<const Note> estimate);
FrameScores score_frames(std::span<const Note> reference, std::span<const Note> estimate);
/// Times are in order. A beat is found if an estimate lies within 70 ms; no opening seconds are left out.
Retrieval score_beats(std::span<const Seconds> reference, std::span<const Seconds> estimate);

struct Figure {
    std::string name;
    double value = 0;
};

/// Every figure that both files allow. Each is earscore's JSON, MIDI, or a table of notes or beats.
/// Throws `Error`, naming the file, if one cannot be read or they have nothing to compare.
std::vector<Figure> evaluate(const std::filesystem::path& estimate, const std::filesystem::path& reference);

struct FilePair {
    std::string name;
    std::filesystem::path estimate;
    std::filesystem::path reference;  ///< empty if there is none
};

/// Pairs each estimate in a folder with the reference of its name, taking the richest file on each side.
std::vector<FilePair> pair_files(const std::filesystem::path& estimates, const std::filesystem::path& references);

}  // namespace earscore
