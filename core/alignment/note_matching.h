#pragma once

// The finest scale of alignment: each note takes an attack of its own pitch, if one lies near its time.

#include <optional>

#include "alignment/passages.h"

namespace earscore {

struct MatchedStretch {
    Stretch stretch;                             ///< its times now pass through the matched chords
    std::vector<std::optional<Attack>> attacks;  ///< for each of its notes
};

/// Where stretches overlap in time, one hands over to the next at the moment that loses the fewest matches.
/// Notes at either end that are not there are cut off, and a stretch that is mostly not there is dropped.
std::vector<MatchedStretch> match_notes(const Overview& overview, const Performance& score, const Evidence& evidence);

/// From 0 to 1: how surely an attack, or the lack of one, says that its note is there.
double support(const std::optional<Attack>& attack, const Evidence& evidence);

}  // namespace earscore
