#pragma once

// The learnt model of harmony: see models/melody.md. A chord is numbered `root * learnt_chord_kinds + kind`, by its
// root's pitch class and its place in `chord_kinds`.

#include "tonality/chord_features.h"

namespace earscore {

inline constexpr int learnt_chord_kinds = 10;  ///< the first so many
inline constexpr int learnt_chords = 12 * learnt_chord_kinds;

/// The likeliest chord of each beat.
std::vector<int> likeliest_chords(const std::vector<ChordFeatures>& beats);

}  // namespace earscore
