#pragma once

// The players network's output, a row a frame. It reads the hearing network's filter bank.

#include <array>
#include <string_view>

#include "earscore/transcription.h"
#include "players/timbre.h"

namespace earscore {

inline constexpr int lineup_count = static_cast<int>(Lineup::band) + 1;

/// The chords that are heard: each of these kinds on each root from C up, and last of all no chord.
inline constexpr std::array<std::string_view, 7> heard_chord_kinds{"maj", "min", "7", "maj7", "min7", "dim", "sus4"};
inline constexpr int no_heard_chord = 12 * heard_chord_kinds.size();
inline constexpr int heard_chord_count = no_heard_chord + 1;

/// The first column of each head. All are probabilities.
namespace player_heads {
inline constexpr int sung_onset = 0;  ///< peaks as the hearing network's onsets do, and so do the next two
inline constexpr int beat = 1;
inline constexpr int downbeat = 2;
inline constexpr int speech = 3;
inline constexpr int lineup = 4;
inline constexpr int chord = lineup + lineup_count;
/// For each key, that the lead singer's note is there. One between two keys is shared between them.
inline constexpr int sung_pitch = chord + heard_chord_count;
/// For each key in turn, that each timbre sounds there.
inline constexpr int timbre = sung_pitch + piano_keys;
inline constexpr int width = timbre + piano_keys * timbre_count;
}  // namespace player_heads

}  // namespace earscore
