#include "editing/complete.h"

#include <cmath>

#include "metre/hidden_pickup.h"
#include "metre/metre_finder.h"
#include "metre/metre_votes.h"
#include "metre/swing_feel.h"
#include "metre/true_grid.h"
#include "model/instruments.h"
#include "numeric/indices.h"
#include "quantising/quantise.h"
#include "quantising/swing.h"
#include "tonality/keys.h"
#include "tonality/spelling.h"
#include "voicing/hands.h"

namespace earscore {
namespace {

void check_hints(const Hints& hints) {
    if (hints.tempo && (*hints.tempo < 10 || *hints.tempo > 500))
        throw Error("the tempo must be from 10 to 500 beats a minute");
    if (hints.taps.size() == 1) throw Error("one tap is not enough: give at least two");
    for (Seconds before = -1; const Tap& tap : hints.taps) {
        if (!(tap.time >= 0 && tap.time > before && tap.time <= longest_input))
            throw Error("the taps' times must rise from 0");
        before = tap.time;
    }
}

void forget_what_hints_overrule(Transcription& transcription, const Hints& hints) {
    Performance& performance = transcription.performance;
    if (hints.instrument) {
        performance.parts = {{.program = *hints.instrument}};
        for (Note& note : performance.notes) note.part = 0;
        performance.pedal = joined_pedal(performance.pedal);
        transcription.hands.clear();
    }
    if (hints.split) {
        transcription.hands.clear();
        for (const Note& note : performance.notes)
            transcription.hands.push_back(note.pitch < *hints.split ? Hand::left : Hand::right);
    }
    if (hints.moves_beats()) transcription.grid = {};
    if (hints.key && !(transcription.keys.size() == 1 && transcription.keys.front().key == *hints.key)) {
        transcription.keys = {{0, *hints.key}};
        transcription.spellings.clear();
    }
    for (int note = 0; note < count(transcription.hands); ++note) {
        if (style_of(performance.parts[performance.notes[note].part].program).staves == 1)
            transcription.hands[note] = Hand::right;
    }
    if (hints.shortest || hints.tuplets || hints.split || hints.swing || !has_writable_rhythms(transcription)) {
        transcription.rhythms.clear();
    }
}

/// The likeliest readings, but for the one that was chosen.
std::vector<Reading> others_than(const BeatGrid& grid, std::vector<Reading> readings) {
    const auto chosen = [&, tempo = grid.tempo()](const Reading& reading) {
        return reading.signature == grid.beats[grid.beats.size() / 2].signature &&
               std::abs(std::log(reading.tempo / tempo)) < 0.3;
    };
    std::erase_if(readings, chosen);
    readings.resize(std::min<std::size_t>(readings.size(), 3));
    return readings;
}

bool is_duple(const BeatGrid& grid) {
    const TimeSignature signature = grid.beats[grid.beats.size() / 2].signature;
    return !signature.is_compound() && signature.beats() % 2 == 0;
}

NoteReading find_grid(Transcription& transcription, std::optional<ClaimedGrid> claimed, const Models& models,
                      const Hints& hints) {
    const Performance& performance = transcription.performance;
    BeatGrid& grid = transcription.grid;
    if (hints.moves_beats()) claimed.reset();
    if (!claimed && !grid.beats.empty()) return {performance, grid, models};

    std::optional<MetreFinder> finder;
    const auto listen = [&]() -> MetreFinder& { return finder ? *finder : finder.emplace(performance, models, hints); };
    if (claimed) {
        grid = beats_under_sound(claimed->grid, performance);
        check_size(transcription);
        NoteReading notes = claimed->may_hide_pickup ? uncover_pickup(grid, performance, models)
                                                     : NoteReading(performance, grid, models);
        if (claimed->states_pickup || has_chosen_metre(grid)) return notes;
        const bool is_sequenced = is_sequenced_on(grid, performance);
        if ((is_sequenced || shares_beats(grid, listen().first_grid())) &&
            bars_fit(grid, metre_votes(performance, grid, notes)))
            return notes;
        // Only another kind of metre overrules a sequenced 4/4.
        if (is_sequenced && is_duple(listen().first_grid())) return notes;
    }
    Metre metre = listen().finish();
    transcription.other_readings = others_than(metre.grid, metre.readings);
    grid = std::move(metre.grid);
    transcription.doubtful_beats = std::move(metre.doubtful_beats);
    check_size(transcription);
    return std::move(metre.notes);
}

void write_rhythms(Transcription& transcription, const NoteReading& reading, Hints hints) {
    const bool is_swung = sounds_swung(reading.chords, transcription.grid);
    if (!is_swung && hints.swing == false) hints.swing.reset();  // there is nothing to overrule
    transcription.rhythms =
        decide_rhythms(transcription.performance, transcription.grid, transcription.hands, reading, hints);
    transcription.swing = false;
    if (hints.swing.value_or(is_swung)) write_as_swing(transcription);
}

}  // namespace

Transcription complete(Transcription transcription, const Models& models, const Hints& hints) {
    return complete(std::move(transcription), std::nullopt, models, hints);
}

Transcription complete(Transcription transcription, const std::optional<ClaimedGrid>& claimed, const Models& models,
                       const Hints& hints) {
    check_size(transcription);
    check_hints(hints);
    forget_what_hints_overrule(transcription, hints);
    if (!transcription.rhythms.empty() && !transcription.keys.empty() && !transcription.spellings.empty())
        return transcription;

    const Performance& performance = transcription.performance;
    const bool is_tracked = hints.moves_beats() || (!claimed && transcription.grid.beats.empty());
    const NoteReading reading = find_grid(transcription, claimed, models, hints);
    if (transcription.hands.empty()) transcription.hands = decide_hands(performance, reading);
    if (transcription.rhythms.empty()) write_rhythms(transcription, reading, hints);
    if (is_tracked && hints.taps.empty()) settle_beats_on_notes(transcription);
    if (transcription.keys.empty()) transcription.keys = decide_keys(performance, transcription.grid, reading);
    if (transcription.spellings.empty())
        transcription.spellings = decide_spellings(performance, transcription.keys, reading);
    return transcription;
}

}  // namespace earscore
