#include "model/transposing.h"

#include "earscore/error.h"
#include "model/harmony.h"
#include "model/writable.h"
#include "numeric/indices.h"

namespace earscore {

Transposition plainest_interval(const Transcription& transcription, int semitones) {
    if (semitones % 12 == 0) return {semitones, 0};
    const int opening = transcription.keys.empty() ? 0 : transcription.keys.front().key.fifths;
    return {semitones, nearest_spelling(pitch_class_of(opening) + semitones, -1) - opening};
}

void transpose(Transcription& transcription, Transposition interval) {
    const std::vector<KeyChange> keys = transcription.keys;
    const auto fifths_in = [&](Key key) {
        int fifths = interval.fifths;
        while (std::abs(key.fifths + fifths) > 7) fifths += key.fifths + fifths > 0 ? -12 : 12;
        return fifths;
    };
    const auto respelled = [&](int spelling, Seconds time) {
        const int moved = spelling + (keys.empty() ? interval.fifths : fifths_in(key_at(keys, time)));
        return std::abs(alteration_of(moved)) > 2 ? nearest_spelling(pitch_class_of(moved), moved > 0 ? 8 : -4) : moved;
    };
    for (int index = 0; index < count(transcription.notes); ++index) {
        Note& played = transcription.performance.notes[index];
        played.pitch += interval.semitones;
        if (played.pitch < 0 || played.pitch > 127) throw Error("transposed so far, a note would be out of range");
        transcription.notes[index].spelling = respelled(transcription.notes[index].spelling, played.onset);
    }
    for (KeyChange& change : transcription.keys) change.key.fifths += fifths_in(change.key);
    for (ChordChange& chord : transcription.chords) {
        std::optional<Harmony> harmony = parse_harmony(chord.label);
        if (!harmony) continue;
        if (harmony->bass) harmony->bass = respelled(*harmony->bass, chord.time);
        harmony->root = respelled(harmony->root, chord.time);
        chord.label = label_of(harmony);
    }
    transcription.clefs.clear();
}

}  // namespace earscore
