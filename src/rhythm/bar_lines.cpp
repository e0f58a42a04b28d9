#include "rhythm/bar_lines.h"

#include "rhythm/metre_votes.h"

namespace earscore {

NoteReading read_bars(const Performance& performance, BeatTracking& tracking, const Models& models) {
    constexpr double note_network_share = 0.7;  // of the say; chosen on the validation splits
    NoteReading notes(performance, tracking.grid, models);
    if (tracking.votes) {
        tracking.grid = place_bars(beat_times(tracking.grid),
                                   {{*tracking.votes, 1 - note_network_share},
                                    {metre_votes(performance, tracking.grid, notes), note_network_share}});
    }
    return notes;
}

}  // namespace earscore
