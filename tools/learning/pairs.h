#pragma once

// Which file of a folder is labelled with which score. docs/learning.md has the rules.

#include <filesystem>
#include <string>
#include <vector>

#include "earscore/alignment.h"
#include "posix/folders.h"

namespace earscore {

/// How far a score may be taken for the truth.
enum class Trust {
    whole,
    doubtful,  ///< earscore wrote it, and nothing shows from what
    none,      ///< it is earscore's uncorrected transcription
};

struct Pair {
    std::string name;              ///< in the set
    std::filesystem::path played;  ///< a recording, or a MIDI performance
    std::filesystem::path score;   ///< the most trusted of its scores; empty if it has none
    Trust trust = Trust::whole;

    bool is_performance() const { return has_midi_extension(played); }
};

/// In the order of `files`, which are those under `source`.
std::vector<Pair> find_pairs(const std::filesystem::path& source, const std::vector<std::filesystem::path>& files);

/// Throws `Error` if the pair has no score, or only earscore's own.
void check_score(const Pair& pair);

/// The same, and throws too if a doubtful score turns out to say just what earscore hears.
Alignment align(const Pair& pair, const Models& models, int threads);

}  // namespace earscore
