#pragma once

// Chord symbols: their kinds, and their labels in the syntax of Harte et al. (2005), as mir_eval reads them.

#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace earscore {

struct ChordKind {
    std::string_view harte;     ///< "min7"
    std::string_view musicxml;  ///< "minor-seventh"
    std::string_view typed;     ///< as on a lead sheet, between spaces: " m7 -7 "
    unsigned tones = 0;         ///< a bit for each semitone above the root, from the lowest bit up

    bool has(int semitones) const { return (tones >> static_cast<unsigned>(semitones) & 1U) != 0; }
};

std::span<const ChordKind> chord_kinds();

struct Harmony {
    int root = 0;  ///< a spelling
    const ChordKind* kind = chord_kinds().data();
    std::optional<int> bass;  ///< a spelling, if it is not the root
};

/// From "Bb:min7/5" or "Bbm7/F". "N" is no chord. Throws `Error` for anything else.
std::optional<Harmony> parse_harmony(std::string_view label);

/// A label in Harte's syntax as it is, and a typed one put into that. Throws like `parse_harmony`.
std::string harte_label(std::string_view label);

/// Harte's.
std::string label_of(const std::optional<Harmony>& harmony);

}  // namespace earscore
