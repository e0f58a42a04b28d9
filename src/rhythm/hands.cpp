#include <map>

#include "music/instruments.h"
#include "music/statistics.h"
#include "rhythm/note_reading.h"

namespace earscore {
namespace {

constexpr int widest_reach = 16;      // semitones: a tenth
constexpr double stretch_cost = 0.5;  // nats for each semitone beyond that
constexpr double crossing_cost = 1.5;

/// Divides notes struck together, given from the bottom up: one hand takes the lower ones and the other the rest.
void divide(std::span<const int> chord, const Performance& performance, const NoteReading& reading,
            std::vector<Hand>& hands) {
    const auto hand_score = [&](std::span<const int> notes, Hand hand) {
        if (notes.empty()) return 0.0;
        const int span = performance.notes[notes.back()].pitch - performance.notes[notes.front()].pitch;
        double score = -stretch_cost * std::max(0, span - widest_reach);
        for (const int note : notes)
            score += std::log(reading.of(note, note_heads::hand)[static_cast<int>(hand)] + 1e-4);
        return score;
    };
    std::optional<double> best;
    for (const auto& [lower, upper] : {std::pair(Hand::left, Hand::right), std::pair(Hand::right, Hand::left)}) {
        for (int split = 0; split <= count(chord); ++split) {
            const double score = hand_score(chord.first(split), lower) + hand_score(chord.subspan(split), upper) -
                                 (lower == Hand::right ? crossing_cost : 0);
            if (best && score <= *best) continue;
            best = score;
            for (int i = 0; i < count(chord); ++i) hands[chord[i]] = i < split ? lower : upper;
        }
    }
}

}  // namespace

std::vector<Hand> decide_hands(const Performance& performance, const NoteReading& reading) {
    std::vector<Hand> hands(performance.notes.size(), Hand::right);
    for (const Chord& chord : reading.chords) {
        std::map<int, std::vector<int>> parts;
        for (const int note : chord.notes) parts[performance.notes[note].part].push_back(note);
        for (const auto& [part, notes] : parts) {
            if (style_of(performance.parts[part].program).staves == 2) divide(notes, performance, reading, hands);
        }
    }
    return hands;
}

}  // namespace earscore
