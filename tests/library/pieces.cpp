#include "pieces.h"

#include "midi/midi_reader.h"
#include "numeric/rounding.h"
#include "posix/read_file.h"

namespace earscore {

const Models& models() {
    static const Models shared;
    return shared;
}

Performance minuet() { return read_midi(read_file(example_midi)).performance; }

Transcription written(const std::vector<Written>& notes, TimeSignature signature, Key key) {
    Transcription transcription{.title = "Test", .keys = {{0, key}}};
    for (int beat = 0; beat < notes.back().onset + 2; ++beat)
        transcription.grid.beats.push_back({1 + beat / 2.0, beat % signature.beats() == 0, signature});
    for (const Written& note : notes) {
        const auto id = static_cast<NoteId>(transcription.notes.size());
        transcription.performance.notes.push_back({.onset = 1 + note.onset.to_double() / 2,
                                                   .offset = 1 + (note.onset + note.value).to_double() / 2,
                                                   .pitch = note.pitch,
                                                   .id = id});
        transcription.notes.push_back({.id = id,
                                       .staff = {0, note.hand},
                                       .spelling = nearest_spelling(note.pitch, key.fifths + 2),
                                       .rhythm = {note.onset, note.value},
                                       .undecided = {NoteField::voice, NoteField::fermata, NoteField::marks}});
    }
    return transcription;
}

Performance random_performance(Random& random) {
    Performance performance;
    const Seconds pace = random.log_uniform(0.02, 1);
    const int spread = random.pick(std::array{1, 12, 63});
    Seconds now = random.chance(0.3) ? 0 : random.log_uniform(0.001, 30);
    for (int left = nearest(random.log_uniform(1, 300)); left > 0; --left) {
        performance.notes.push_back(
            {now, now + random.log_uniform(0.002, 6), 64 + random.between(-spread, spread), random.between(1, 127)});
        if (random.chance(0.05) && (performance.pedal.empty() || performance.pedal.back().up < now))
            performance.pedal.push_back({now, now + random.uniform(0.1, 4)});
        now += random.chance(0.3) ? 0 : pace * random.log_uniform(0.1, random.chance(0.02) ? 40 : 2);
    }
    sort_notes(performance.notes);
    return performance;
}

}  // namespace earscore
