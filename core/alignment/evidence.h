#pragma once

// A recording and a score in one form, so that they can be compared moment by moment.

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "earscore/alignment.h"

namespace earscore {

/// A row a frame: how strongly each of the 88 keys is struck, and then how strongly each goes on sounding.
class Profiles {
public:
    static constexpr int width = 2 * piano_keys;
    using Row = std::array<std::uint8_t, width>;

    std::vector<Row> rows;

    /// From strengths of 0 to 1. An attack lingers for a few frames, which gives the path a slope to follow.
    void append(std::span<const float> attacks, std::span<const float> sustains);
    /// Rows from `first` up to `last`, every `hop` of them made one. Those out of range are silent.
    Profiles pooled(int first, int last, int hop) const;
    Profiles transposed(int semitones) const;
};

struct Attack {
    Seconds time = 0;
    float strength = 0;  ///< 0 to 1
};

struct Evidence {
    enum class Kind { network, spectra, notes };

    Kind kind = Kind::network;
    Profiles profiles;
    std::array<std::vector<Attack>, 128> attacks;  ///< by pitch, in order: all that may be onsets
    Performance heard;                             ///< empty for spectra
    std::optional<double> tuning;
};

Evidence evidence_of_notes(Performance performance);
/// What the evidence would be if these notes were played, from time 0 for so many frames.
Profiles expected_profiles(const Performance& performance, int frames, const Evidence& like);

}  // namespace earscore
