#pragma once

// The place to show a player: it goes where the tracker's best account does, but steadily, and passes by the clock over
// the beats on which nothing is struck.

#include "earscore/following.h"
#include "following/tracker.h"

namespace earscore {

class Cursor {
public:
    /// The score must outlive this.
    explicit Cursor(const PracticeScore& score) : score_(score), tracker_(score) {}

    /// A note has become known at the time `now`.
    void strike(const Note& note, Seconds now);
    void wait_until(Seconds now);

    /// The places that have been reached since it was last asked.
    std::vector<Place> take_places();

private:
    void show(int moment, Seconds now, bool jumped = false);

    const PracticeScore& score_;
    Tracker tracker_;
    int shown_ = 0;
    Seconds shown_since_ = 0;  // when that moment was played, or was due
    std::vector<Place> places_;
};

}  // namespace earscore
