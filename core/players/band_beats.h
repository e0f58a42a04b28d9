#pragma once

#include <optional>
#include <span>

#include "earscore/hints.h"
#include "players/player_evidence.h"

namespace earscore {

/// The beats and bars that are heard in the sound itself, drums and all; none if there is no clear pulse. Of the hints
/// it obeys the tempo and the time signature. `start` is the time of the first frame.
std::optional<BeatGrid> band_beats(std::span<const PulseFrame> frames, Seconds start, const Hints& hints = {});

}  // namespace earscore
