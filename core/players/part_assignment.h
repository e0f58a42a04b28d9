#pragma once

// Gives an ensemble's notes to its players, by timbre and by voice leading together.

#include <span>
#include <vector>

#include "earscore/performance.h"
#include "players/timbre.h"

namespace earscore {

struct TimbredNote {
    Note note;
    TimbreShares timbres{};  ///< each one's chance; together, the chance that anything sounds there
};

struct Seat {
    TimbreShares timbres{};  ///< what the player's notes are expected to be taken for
    int lowest = 0;
    int highest = 127;
    bool plays_a_line = true;
};

inline constexpr int no_seat = -1;

/// For each note, which are in order of onset, a seat's index or `no_seat`. Those that play lines are listed from the
/// highest down.
std::vector<int> assign_seats(std::span<const TimbredNote> notes, std::span<const Seat> seats);

}  // namespace earscore
