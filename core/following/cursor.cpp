#include "following/cursor.h"

#include <utility>

namespace earscore {
namespace {

constexpr int longest_stride = 12;        // moments, over which the cursor runs rather than jumps
constexpr int longest_lead = 4;           // moments by which it may be ahead of the player, and wait for them
constexpr Seconds longest_waiting = 1.0;  // before it goes back to them after all

}  // namespace

void Cursor::show(int moment, Seconds now, bool jumped) {
    const Moment& shown = score_.moments[shown_ = moment];
    places_.push_back({now, score_.bars[shown.bar].number, shown.beat, shown.bar,
                       shown.notes.empty() ? -1 : shown.notes.back().element, jumped});
}

void Cursor::strike(const Note& note, Seconds now) {
    tracker_.push(note);
    const Tracker::Account& best = tracker_.best();
    if (best.last.role == Placing::Role::astray) return;
    const int moment = best.last.moment;
    if (moment != shown_) {
        const std::vector<Link> ahead = route(score_, shown_, moment, longest_stride);
        if (ahead.empty() && note.onset < shown_since_ + longest_waiting &&
            !route(score_, moment, shown_, longest_lead).empty())
            return;
        for (const Link& link : ahead) show(link.to, now);
        if (ahead.empty()) show(moment, now, true);
    }
    shown_since_ = best.arrived;
}

void Cursor::wait_until(Seconds now) {
    const Tracker::Account& best = tracker_.best();
    while (best.last.role != Placing::Role::astray && !score_.moments[shown_].next.empty()) {
        const Link& link = score_.moments[shown_].next.front();
        const Seconds due = shown_since_ + best.pace.slowing() * link.seconds;
        // Only the player can say whether a repeat is taken.
        if (due > now || link.to <= shown_ || !tracker_.is_silent(link.to, best.last.hands)) return;
        show(link.to, now);
        shown_since_ = due;
    }
}

std::vector<Place> Cursor::take_places() { return std::exchange(places_, {}); }

}  // namespace earscore
