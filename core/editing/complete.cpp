#include "editing/complete.h"

#include "editing/hint_edits.h"
#include "editing/recount.h"
#include "metre/hidden_pickup.h"
#include "metre/metre_votes.h"
#include "metre/true_grid.h"
#include "model/linking.h"

namespace earscore {
namespace {

bool is_duple(const BeatGrid& grid) {
    const TimeSignature signature = grid.beats[grid.beats.size() / 2].signature;
    return !signature.is_compound() && signature.beats() % 2 == 0;
}

/// By a MIDI file's own beats, or by ear if their bars do not fit the music.
Counting count_by_file(Transcription& transcription, const ClaimedGrid& claimed, const Models& models) {
    const Performance& performance = transcription.performance;
    BeatGrid& grid = transcription.grid;
    grid = beats_under_sound(claimed.grid, performance);
    check_size(transcription);
    Counting counting{claimed.may_hide_pickup ? uncover_pickup(grid, performance, models)
                                              : NoteReading(performance, grid, models)};
    if (claimed.states_pickup || has_chosen_metre(grid)) return counting;

    const Hints none;
    std::optional<MetreFinder> finder;
    const auto listen = [&]() -> MetreFinder& { return finder ? *finder : finder.emplace(performance, models, none); };
    const bool is_sequenced = is_sequenced_on(grid, performance);
    if ((is_sequenced || shares_beats(grid, listen().first_grid())) &&
        bars_fit(grid, metre_votes(performance, grid, *counting.reading)))
        return counting;
    // Only another kind of metre overrules a sequenced 4/4.
    if (is_sequenced && is_duple(listen().first_grid())) return counting;
    grid = {};
    counting = adopt_count(transcription, listen().finish(), none);
    counting.beats_may_settle = false;
    return counting;
}

}  // namespace

Transcription complete(Transcription transcription, const Models& models, const Hints& hints) {
    return complete(std::move(transcription), std::nullopt, models, hints);
}

Transcription complete(Transcription transcription, const std::optional<ClaimedGrid>& claimed, const Models& models,
                       const Hints& hints) {
    check_size(transcription);
    link_notes(transcription);
    if (hints.bars) transcription = complete(std::move(transcription), claimed, models, {});
    Counting counting = apply_hints(transcription, hints, models);
    if (transcription.grid.beats.empty())
        counting = claimed ? count_by_file(transcription, *claimed, models) : count_whole(transcription, {}, models);
    check_size(transcription);
    infer_undecided(transcription, models, counting);
    return transcription;
}

}  // namespace earscore
