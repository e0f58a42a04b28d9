#include "model/chords.h"

#include <algorithm>

#include "numeric/indices.h"

namespace earscore {

std::vector<Chord> find_chords(const std::vector<Note>& notes) {
    // Not whole milliseconds, which MIDI files are timed in: rounding must not decide a note's chord.
    constexpr Seconds widest_gap = 0.0305;
    constexpr Seconds widest_spread = 0.0505;
    std::vector<Chord> chords;
    for (int i = 0; i < count(notes); ++i) {
        if (chords.empty() || notes[i].onset - notes[i - 1].onset > widest_gap ||
            notes[i].onset - notes[chords.back().notes.front()].onset > widest_spread) {
            chords.emplace_back();
        }
        chords.back().notes.push_back(i);
    }
    for (Chord& chord : chords) {
        for (const int note : chord.notes) chord.time += notes[note].onset / count(chord.notes);
        std::ranges::stable_sort(chord.notes, {}, [&](int note) { return notes[note].pitch; });
    }
    return chords;
}

std::vector<Seconds> chord_lengths(const std::vector<Chord>& chords) {
    std::vector<Seconds> lengths(chords.size(), 0.5);
    for (int chord = 1; chord < count(chords); ++chord)
        lengths[chord - 1] = chords[chord].time - chords[chord - 1].time;
    return lengths;
}

std::vector<int> reading_order(const std::vector<Chord>& chords) {
    std::vector<int> order;
    for (const Chord& chord : chords) order.insert(order.end(), chord.notes.begin(), chord.notes.end());
    return order;
}

}  // namespace earscore
