#include "metre/metre_finder.h"

#include <map>

#include "metre/doubt.h"
#include "metre/metre_votes.h"
#include "metre/swing_feel.h"
#include "model/movements.h"
#include "numeric/indices.h"

namespace earscore {
namespace {

// Chosen on the validation set.
constexpr double note_network_share = 0.5;       // of the say on the bars
constexpr double least_doubt = 0.32;             // of a beat that is marked
constexpr double farthest_settling_share = 0.3;  // of a beat
constexpr Seconds farthest_settling = 0.15;

}  // namespace

MetreFinder::MetreFinder(const Performance& performance, const Models& models, const Hints& hints)
    : performance_(performance),
      models_(models),
      hints_(hints),
      movements_(hints.taps.empty() ? split_movements(performance) : std::vector{performance}) {
    Hints own = hints;
    for (const Performance& movement : movements_) {
        trackings_.push_back(find_beats(movement, models, own));
        own.pickup.reset();
    }
}

BeatGrid MetreFinder::first_grid() const {
    BeatGrid grid;
    for (const BeatTracking& tracking : trackings_) append_movement(grid, tracking.grid);
    return grid;
}

NoteReading MetreFinder::read_bars(const Performance& movement, BeatTracking& tracking) const {
    NoteReading notes(movement, tracking.grid, models_);
    if (!tracking.votes) return notes;
    const std::vector<Seconds> beats = beat_times(tracking.grid);
    std::vector<WeightedVotes> voters{{*tracking.votes, 1 - note_network_share},
                                      {metre_votes(movement, tracking.grid, notes), note_network_share}};
    if (hints_.swing ? *hints_.swing : sounds_swung(notes.chords, tracking.grid)) {
        for (WeightedVotes& voter : voters) vote_for_swing(voter.votes);
    }
    tracking.grid =
        hints_.time_signature ? place_even_bars(beats, voters, *hints_.time_signature) : place_bars(beats, voters);
    return notes;
}

Metre MetreFinder::finish() {
    Metre metre{.notes = read_bars(movements_.front(), trackings_.front())};
    std::size_t longest = 0;
    for (std::size_t i = 0; i < movements_.size(); ++i) {
        BeatTracking& tracking = trackings_[i];
        if (i > 0) metre.notes.heads.append(read_bars(movements_[i], tracking).heads.values());
        append_movement(metre.grid, tracking.grid);
        for (int beat = 0; beat < tracking.doubt_features.rows(); ++beat) {
            if (chance_of_wrong_beat(tracking.doubt_features[beat]) > least_doubt)
                metre.doubtful_beats.push_back(count(metre.grid.beats) - count(tracking.grid.beats) + beat);
        }
        if (movements_[i].notes.size() > movements_[longest].notes.size()) longest = i;
    }
    metre.readings = trackings_[longest].readings;
    if (movements_.size() > 1) metre.notes.chords = find_chords(performance_.notes);
    return metre;
}

void settle_beats_on_notes(Transcription& transcription) {
    std::map<std::int64_t, std::vector<Seconds>> onsets;
    for (int note = 0; note < count(transcription.notes); ++note) {
        const NoteRhythm& rhythm = transcription.notes[note].rhythm;
        if (rhythm.role == Role::principal && rhythm.onset.is_whole())
            onsets[rhythm.onset.floor()].push_back(transcription.performance.notes[note].onset);
    }
    const BeatGrid tracked = transcription.grid;
    for (auto& [beat, times] : onsets) {
        if (beat < 0 || beat >= count(tracked.beats)) continue;
        std::ranges::sort(times);
        const Seconds middle = (times[times.size() / 2] + times[(times.size() - 1) / 2]) / 2;
        const bool keeps_order =
            std::abs(tracked.position_at(middle) - static_cast<double>(beat)) < farthest_settling_share;
        if (keeps_order && std::abs(middle - tracked.beats[beat].time) < farthest_settling)
            transcription.grid.beats[beat].time = middle;
    }
}

}  // namespace earscore
