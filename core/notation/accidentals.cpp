#include <algorithm>
#include <map>

#include "notation/staff.h"

namespace earscore {
namespace {

/// A line or space of the staff.
using Place = std::pair<char, int>;

std::vector<NoteHead*> heads_in_order(StaffBar& bar) {
    std::vector<Event*> events;
    for (Voice& voice : bar.voices) {
        for (Event& event : voice) events.push_back(&event);
    }
    std::ranges::stable_sort(events, {},
                             [](const Event* event) { return std::pair(event->onset, event->graces.empty()); });
    std::vector<NoteHead*> heads;
    for (Event* event : events) {
        for (NoteHead& head : event->graces) heads.push_back(&head);
        for (NoteHead& head : event->heads) heads.push_back(&head);
    }
    return heads;
}

bool is_in_key(int spelling, Key key) { return spelling >= key.fifths - 1 && spelling <= key.fifths + 5; }

}  // namespace

void add_accidentals(ScorePart& part, int staff) {
    std::map<Place, int> last_bar;
    for (Bar& bar : part.bars) {
        std::map<Place, int> in_force;
        std::map<char, int> any_octave;
        for (NoteHead* head : heads_in_order(bar.staves[staff])) {
            const Place place{letter_of(head->spelling), octave_of(head->pitch, head->spelling)};
            const auto differs = [&](const auto& memory, const auto& key) {
                return memory.contains(key) && memory.at(key) != head->spelling;
            };
            if (head->tied_back) {
                last_bar[place] = head->spelling;
                continue;
            }
            if (in_force.contains(place) ? differs(in_force, place) : !is_in_key(head->spelling, bar.key)) {
                head->accidental = Accidental::required;
            } else if (!in_force.contains(place) && (differs(last_bar, place) || differs(any_octave, place.first))) {
                head->accidental = Accidental::courtesy;
            }
            in_force[place] = any_octave[place.first] = head->spelling;
        }
        last_bar = std::move(in_force);
    }
}

}  // namespace earscore
