#pragma once

// A score as a player goes through it: each printed chord and beat once, with links to what may come next. A repeat
// sign is a fork, so a repeat may be taken or not.

#include <bitset>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "earscore/performance.h"
#include "following/tagged_score.h"

namespace earscore {

using PitchSet = std::bitset<128>;
using StaffSet = std::uint64_t;

struct DueNote {
    int pitch = 60;
    int spelling = 0;
    int element = 0;      ///< among the score's <note> elements
    double length = 0;    ///< in quarters; 0 for a grace note
    StaffSet staves = 0;  ///< the one that it is printed on, and that of its voice if that is another
    bool is_optional = false;
    bool is_small = false;  ///< see tagged_score.h
    PitchSet ornament;      ///< what its sign lets the player strike as often as they like while it lasts
};

/// The staves that are played: all, one hand's, or one part's.
struct Hands {
    StaffSet staves = 0;
    std::string name;  ///< empty for all

    bool may_play(const DueNote& note) const { return (note.staves & staves) != 0; }
    bool must_play(const DueNote& note) const { return !note.is_optional && (note.staves & ~staves) == 0; }
};

struct Link {
    int to = 0;
    double quarters = 0;
    Seconds seconds = 0;  ///< at the marked tempo
};

/// A place at which notes are struck, or a beat falls.
struct Moment {
    int bar = 0;
    double beat = 1;
    bool opens_bar = false;
    bool is_rolled = false;
    std::vector<DueNote> notes;
    PitchSet decoration;     ///< of the ornaments that last over it, and of its own and the next grace notes
    std::vector<Link> next;  ///< the first is the one that is taken the first time
};

struct PracticeBar {
    std::string number;
    double beat_length = 1;  ///< in quarters
    int fifths = 0;          ///< of its key
    BarFreedom freedom;
};

struct PracticeScore {
    std::string title;
    std::string musicxml;  ///< see tagged_score.h
    std::vector<PracticeBar> bars;
    std::vector<Moment> moments;           ///< in the order of the page. The first is the silence before the piece.
    std::vector<Hands> hands;              ///< the first is all
    bool has_written_out_repeats = false;  ///< it comes from a format that has no repeat signs
};

/// From MusicXML. Throws `Error` with the cause.
PracticeScore practice_score_of(std::string_view bytes);

/// The fewest links that lead from one moment to another. None if it takes more than `most`, or they are the same.
std::vector<Link> route(const PracticeScore& score, int from, int to, int most);

}  // namespace earscore
