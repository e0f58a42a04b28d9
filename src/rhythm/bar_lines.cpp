#include "rhythm/bar_lines.h"

#include "rhythm/metre_votes.h"

namespace earscore {

MetreReading read_metre(const Performance& performance, const Models& models, const Hints& hints) {
    BeatTracking tracking = find_beats(performance, find_chords(performance.notes), models, hints);
    NoteReading notes(performance, tracking.grid, models);
    if (tracking.votes) {
        tracking.grid =
            place_bars(beat_times(tracking.grid), {*tracking.votes, metre_votes(performance, tracking.grid, notes)});
    }
    return {std::move(tracking), std::move(notes)};
}

}  // namespace earscore
