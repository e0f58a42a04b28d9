#include "earscore/rhythm.h"
#include "earscore/settings.h"
#include "editing/tapping.h"
#include "metre/metre_finder.h"
#include "metre/metre_votes.h"
#include "metre/swing_feel.h"
#include "quantising/quantise.h"
#include "tonality/keys.h"
#include "voicing/hands.h"

namespace earscore {
namespace {

NoteReading read_checked(const Performance& performance, const BeatGrid& grid, const Models& models) {
    check_size({.performance = performance, .grid = grid});
    return {performance, grid, models};
}

}  // namespace

BeatGrid track_beats(const Performance& performance, const Models& models, const Hints& hints) {
    check_size({.performance = performance});
    check_hints(hints);
    check_taps(hints.taps);
    return MetreFinder(performance, models, hints).finish().grid;
}

BeatGrid find_time_signatures(const Performance& performance, const std::vector<Seconds>& beats, const Models& models) {
    if (beats.size() < 2) throw Error("time signatures need at least two beats");
    BeatGrid grid;
    for (const Seconds time : beats) grid.beats.push_back({.time = time});
    return place_bars(beats, {{metre_votes(performance, grid, read_checked(performance, grid, models))}});
}

std::vector<Hand> assign_hands(const Performance& performance, const Models& models, const BeatGrid& grid) {
    return decide_hands(performance, read_checked(performance, grid, models));
}

std::vector<KeyChange> find_keys(const Performance& performance, const Models& models, const BeatGrid& grid) {
    return decide_keys(performance, grid, read_checked(performance, grid, models));
}

std::vector<NoteRhythm> quantise(const Performance& performance, const BeatGrid& grid, const std::vector<Hand>& hands,
                                 const Models& models, const Hints& hints) {
    if (hands.size() != performance.notes.size() || grid.beats.size() < 2)
        throw Error("quantising needs beats, and a hand for each note");
    Transcription transcription{.performance = performance,
                                .grid = grid,
                                .hints = {{0, hints.shortest, hints.tuplets, hints.split, hints.swing}}};
    for (std::size_t index = 0; index < hands.size(); ++index)
        transcription.notes.push_back(
            {.staff = {performance.notes[index].part, hands[index]}, .undecided = NoteFields::all()});
    const NoteReading reading = read_checked(performance, grid, models);
    decide_rhythms(transcription, reading,
                   {.pickup = hints.pickup, .sounds_swung = sounds_swung(reading.chords, grid)});
    std::vector<NoteRhythm> rhythms;
    for (const WrittenNote& note : transcription.notes) rhythms.push_back(note.rhythm);
    return rhythms;
}

}  // namespace earscore
