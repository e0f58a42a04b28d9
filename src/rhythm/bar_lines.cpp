#include "rhythm/bar_lines.h"

#include "rhythm/metre_votes.h"

namespace earscore {

NoteReading read_bars(const Performance& performance, BeatTracking& tracking, const Models& models) {
    constexpr double note_network_share = 0.7;  // of the say; chosen on the validation splits
    NoteReading notes(performance, tracking.grid, models);
    if (!tracking.votes) return notes;
    const std::vector<Seconds> beats = beat_times(tracking.grid);
    const Table votes = metre_votes(performance, tracking.grid, notes);
    const std::vector<Ballot> ballots{{*tracking.votes, 1 - note_network_share}, {votes, note_network_share}};
    tracking.grid = tracking.has_hinted_signature
                        ? place_even_bars(beats, ballots, tracking.grid.beats.front().signature)
                        : place_bars(beats, ballots);
    return notes;
}

}  // namespace earscore
