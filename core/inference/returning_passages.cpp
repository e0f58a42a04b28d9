#include "inference/returning_passages.h"

#include <bitset>
#include <cmath>
#include <functional>
#include <map>

#include "inference/vocabulary.h"
#include "numeric/indices.h"

namespace earscore {
namespace {

constexpr int counted_passage = 12;  // chords
constexpr int written_passage = 8;
constexpr std::size_t fewest_pitches = 6;         // so that a figure which repeats within a bar is no passage
constexpr double widest_tempo_difference = 0.25;  // log ratio
constexpr std::size_t most_playings = 8;

/// For each chord, the chords that stand in its place in the other playings.
std::vector<std::vector<int>> find_counterparts(const std::vector<Note>& notes, const std::vector<Chord>& chords,
                                                int passage_length) {
    std::vector<std::vector<int>> counterparts(chords.size());
    std::map<std::vector<int>, std::vector<int>> playings;  // the first chords, by the outer notes of all
    std::vector<int> outline;
    const auto length_from = [&](int first) { return chords[first + passage_length - 1].time - chords[first].time; };
    for (int first = 0; first + passage_length <= count(chords); ++first) {
        outline.clear();
        std::bitset<128> pitches;
        for (const Chord& chord : std::span(chords).subspan(first, passage_length)) {
            for (const int note : {chord.notes.front(), chord.notes.back()}) {
                outline.push_back(notes[note].pitch);
                pitches.set(notes[note].pitch);
            }
        }
        if (pitches.count() < fewest_pitches) continue;
        std::vector<int>& earlier = playings[outline];
        if (earlier.size() == most_playings) continue;
        for (const int other : earlier) {
            if (first - other < passage_length ||
                std::abs(std::log(length_from(first) / length_from(other))) > widest_tempo_difference)
                continue;
            for (int i = 0; i < passage_length; ++i) {
                if (std::ranges::count(counterparts[first + i], other + i) > 0) continue;
                counterparts[first + i].push_back(other + i);
                counterparts[other + i].push_back(first + i);
            }
        }
        earlier.push_back(first);
    }
    return counterparts;
}

}  // namespace

void pool_returning_passages(const std::vector<Note>& notes, const std::vector<Chord>& chords, Table& heads) {
    const std::vector<std::vector<int>> counterparts = find_counterparts(notes, chords, counted_passage);
    const Table alone = heads;
    for (int chord = 0; chord < count(chords); ++chord) {
        for (const int other : counterparts[chord])
            std::ranges::transform(heads[chord], alone[other], heads[chord].begin(), std::plus{});
        for (float& share : heads[chord]) share /= static_cast<float>(1 + counterparts[chord].size());
    }
}

void pool_returning_notes(const std::vector<Note>& notes, const std::vector<Chord>& chords, Table& heads) {
    const std::vector<std::vector<int>> counterparts = find_counterparts(notes, chords, written_passage);
    const Classes pooled{note_heads::value.first, note_heads::spelling.end() - note_heads::value.first};
    const Table alone = heads;
    for (int chord = 0; chord < count(chords); ++chord) {
        for (const int note : chords[chord].notes) {
            const std::span<float> own = pooled.of(heads[note]);
            float playings = 1;
            for (const int other : counterparts[chord]) {
                const auto same = std::ranges::find_if(chords[other].notes, [&](int one) {
                    return notes[one].pitch == notes[note].pitch && notes[one].part == notes[note].part;
                });
                if (same == chords[other].notes.end()) continue;
                std::ranges::transform(own, pooled.of(alone[*same]), own.begin(), std::plus{});
                ++playings;
            }
            for (float& share : own) share /= playings;
        }
    }
}

}  // namespace earscore
