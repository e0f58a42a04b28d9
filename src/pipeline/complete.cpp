#include "earscore/transcribe.h"
#include "music/instruments.h"
#include "music/statistics.h"
#include "rhythm/bar_lines.h"
#include "rhythm/swing.h"

namespace earscore {
namespace {

constexpr int most_notes = 2'000'000;
constexpr int most_hours = 12;

void check_size(const Performance& performance, const Hints& hints) {
    if (performance.notes.empty()) throw Error("no pitched notes were found");
    if (count(performance.notes) > most_notes) throw Error("holds more than " + std::to_string(most_notes) + " notes");
    if (performance.notes.back().onset > most_hours * 3600)
        throw Error("lasts more than " + std::to_string(most_hours) + " hours");
    if (hints.tempo && (*hints.tempo < 10 || *hints.tempo > 500))
        throw Error("the tempo must be from 10 to 500 beats a minute");
    if (hints.taps.size() == 1) throw Error("one tap is not enough: give at least two");
}

void forget_what_hints_overrule(Transcription& transcription, const Hints& hints) {
    Performance& performance = transcription.performance;
    if (hints.instrument) {
        performance.parts = {{.program = *hints.instrument}};
        for (Note& note : performance.notes) note.part = 0;
        transcription.hands.clear();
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
    if (hints.shortest || hints.tuplets || !has_writable_rhythms(transcription)) {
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

NoteReading find_grid(Transcription& transcription, const Models& models, const Hints& hints) {
    auto [tracking, notes] = read_metre(transcription.performance, models, hints);
    transcription.other_readings = others_than(tracking.grid, tracking.readings);
    transcription.grid = std::move(tracking.grid);
    transcription.doubtful_beats = std::move(tracking.doubtful_beats);
    return std::move(notes);
}

}  // namespace

Transcription complete(Transcription transcription, const Models& models, const Hints& hints) {
    check_size(transcription.performance, hints);
    forget_what_hints_overrule(transcription, hints);
    if (!transcription.rhythms.empty() && !transcription.keys.empty() && !transcription.spellings.empty())
        return transcription;

    const Performance& performance = transcription.performance;
    const NoteReading reading = transcription.grid.beats.empty() ? find_grid(transcription, models, hints)
                                                                 : NoteReading(performance, transcription.grid, models);
    if (transcription.hands.empty()) transcription.hands = decide_hands(performance, reading);
    if (transcription.keys.empty()) transcription.keys = decide_keys(performance, transcription.grid, reading);
    if (transcription.spellings.empty())
        transcription.spellings = decide_spellings(performance, transcription.keys, reading);
    if (transcription.rhythms.empty()) {
        transcription.rhythms = decide_rhythms(performance, transcription.grid, transcription.hands, reading, hints);
        find_swing(transcription);
    }
    return transcription;
}

}  // namespace earscore
