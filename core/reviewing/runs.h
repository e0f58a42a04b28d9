#pragma once

// A take as runs: stretches of the score that are played straight through, each note beside the one that was played.

#include "following/tracker.h"

namespace earscore {

inline constexpr int not_played = -1;

/// A moment, as a run passes it.
struct Visit {
    int moment = 0;
    double quarters = 0;  ///< from the start of the run
    Seconds marked = 0;   ///< likewise, at the marked tempo
    Seconds time = 0;     ///< when it was played, or else was due
    bool is_heard = false;
    std::vector<int> played;  ///< for each of the moment's notes, an index into the take's
};

struct Run {
    int hands = 0;
    int first_note = 0;  ///< the take's notes from this one up to `last_note` fall to it
    int last_note = 0;
    std::vector<Visit> visits;

    /// The time of the nearest visit before or after one that was heard; its own, if there is none.
    Seconds time_before(int visit) const;
    Seconds time_after(int visit) const;
};

struct Playthrough {
    int transposition = 0;         ///< semitones from the score up to the take
    std::vector<Note> notes;       ///< the take's, moved to the score's pitch
    std::vector<bool> is_written;  ///< for each: a visit has it
    std::vector<Run> runs;         ///< in order of time; none if the take is of another piece
};

/// The notes are in order of onset.
Playthrough play_through(const PracticeScore& score, const std::vector<Note>& notes);

/// The bars that these links pass over whole, and in which the hands have something to play.
std::vector<int> bars_passed(const PracticeScore& score, int from, const std::vector<Link>& links, int hands);

/// A note of a visit and one of the take that may belong together.
struct Pairing {
    double cost = 0;
    int visit = 0;
    int note = 0;
    int played = 0;

    auto operator<=>(const Pairing&) const = default;
};

/// Gives a visit's notes of this one's pitch to it. A unison is struck once, but a grace note has its own stroke.
void pair_stroke(Playthrough& take, Visit& visit, const Moment& moment, int played);

/// The indices of a run's notes that begin from one time up to another, and that no visit has.
std::vector<int> spare_notes(const Playthrough& take, const Run& run, Seconds from, Seconds to);

}  // namespace earscore
