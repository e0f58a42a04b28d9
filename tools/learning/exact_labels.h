#pragma once

// Whether a MIDI file can label a recording as it is.

#include <cstdint>
#include <span>

#include "earscore/alignment.h"

namespace earscore {

/// A note that the score lacks is taken to be in the sound if it is heard this surely.
inline constexpr double sure_extra = 0.85;

/// Whether the sound, at `musicnet_rate`, is over or has dropped out, so that no note can begin.
bool is_silent_at(Seconds onset, std::span<const std::int16_t> audio);

/// Whether the notes are those that were heard, at their times, in every stretch of the recording.
bool has_the_times_of(const std::vector<Note>& written, const Alignment& heard, std::span<const std::int16_t> audio);

}  // namespace earscore
