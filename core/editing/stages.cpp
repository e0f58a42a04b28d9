#include "earscore/rhythm.h"
#include "metre/metre_finder.h"
#include "metre/metre_votes.h"
#include "quantising/quantise.h"
#include "tonality/keys.h"
#include "voicing/hands.h"

namespace earscore {

BeatGrid track_beats(const Performance& performance, const Models& models, const Hints& hints) {
    return MetreFinder(performance, models, hints).finish().grid;
}

BeatGrid find_time_signatures(const Performance& performance, const std::vector<Seconds>& beats, const Models& models) {
    BeatGrid grid;
    for (const Seconds time : beats) grid.beats.push_back({.time = time});
    return place_bars(beats, {{metre_votes(performance, grid, NoteReading(performance, grid, models))}});
}

std::vector<Hand> assign_hands(const Performance& performance, const Models& models, const BeatGrid& grid) {
    return decide_hands(performance, NoteReading(performance, grid, models));
}

std::vector<KeyChange> find_keys(const Performance& performance, const Models& models, const BeatGrid& grid) {
    return decide_keys(performance, grid, NoteReading(performance, grid, models));
}

std::vector<NoteRhythm> quantise(const Performance& performance, const BeatGrid& grid, const std::vector<Hand>& hands,
                                 const Models& models, const Hints& hints) {
    return decide_rhythms(performance, grid, hands, NoteReading(performance, grid, models), hints);
}

}  // namespace earscore
