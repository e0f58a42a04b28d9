// Hands are decided in two steps. First, notes that follow each other quickly by small steps are linked into runs.
// Along a run, a two-state chain (left, right) that pays `hop_cost` to change is solved by max-sum messages. With
// own(n) the note network's log-odds of the left hand,
//
//   before(next) = clamp(before(n) + own(n), -hop_cost, hop_cost),  after(n) likewise from the end,
//
// and a note's odds are before + own + after. Then each chord is split at the pitch that gains most by those odds, less
// `stretch_cost` for a hand that reaches too far and `crossing_cost` if the right hand is the lower.

#include "voicing/hands.h"

#include <cmath>
#include <map>
#include <tuple>

#include "model/instruments.h"
#include "numeric/indices.h"
#include "numeric/rounding.h"

namespace earscore {
namespace {

constexpr int widest_reach = 16;      // semitones: a tenth
constexpr double stretch_cost = 0.5;  // nats for each semitone beyond that
constexpr double crossing_cost = 1.5;

// Chosen on ASAP's validation split, where they more than halve a run's false hops between the staves.
constexpr double hop_cost = 1.2;
constexpr Seconds slowest_run = 0.3005;  // not a whole millisecond: see find_chords
constexpr int widest_step = 4;
constexpr int run_search_window = 24;  // notes

constexpr double semitones_a_second = 20;  // what a gap counts for in the distance between two notes of a run
constexpr double least_hand_probability = 1e-4;

/// For each note, the one that carries its run on, or -1. The smallest and quickest steps are linked first.
std::vector<int> link_runs(const std::vector<Note>& notes, const std::vector<Chord>& chords) {
    std::vector<std::tuple<int, int, int>> steps;
    for (const Chord& chord : chords) {
        const int later = std::ranges::max(chord.notes) + 1;
        for (const int from : chord.notes) {
            for (int to = later; to < std::min(count(notes), later + run_search_window); ++to) {
                const Seconds gap = notes[to].onset - notes[from].onset;
                const int step = std::abs(notes[to].pitch - notes[from].pitch);
                // Rounded, so that a piece that starts later is linked alike.
                if (gap < slowest_run && step > 0 && step <= widest_step && notes[to].part == notes[from].part)
                    steps.emplace_back(nearest(1000 * (step + semitones_a_second * gap)), from, to);
            }
        }
    }
    std::ranges::sort(steps);
    std::vector<int> next(notes.size(), -1);
    std::vector<bool> is_reached(notes.size());
    for (const auto& [distance, from, to] : steps) {
        if (next[from] >= 0 || is_reached[to]) continue;
        next[from] = to;
        is_reached[to] = true;
    }
    return next;
}

/// The log-odds of the left hand for each note, given those of its run and what it costs a run to change hands.
std::vector<double> leftward_odds(const std::vector<Note>& notes, const NoteReading& reading) {
    std::vector<double> own;
    for (int note = 0; note < count(notes); ++note) {
        const auto belief = [&](Hand hand) {
            return reading.of(note, note_heads::hand)[static_cast<int>(hand)] + least_hand_probability;
        };
        own.push_back(std::log(belief(Hand::left) / belief(Hand::right)));
    }
    const std::vector<int> next = link_runs(notes, reading.chords);
    std::vector<double> before(notes.size());
    std::vector<double> after(notes.size());
    for (int note = 0; note < count(notes); ++note) {
        if (next[note] >= 0) before[next[note]] = std::clamp(before[note] + own[note], -hop_cost, hop_cost);
    }
    for (int note = count(notes) - 1; note >= 0; --note) {
        if (next[note] >= 0) after[note] = std::clamp(after[next[note]] + own[next[note]], -hop_cost, hop_cost);
    }
    for (int note = 0; note < count(notes); ++note) own[note] += before[note] + after[note];
    return own;
}

/// Divides notes struck together, given from the bottom up: one hand takes the lower ones and the other the rest.
void divide(std::span<const int> chord, const Performance& performance, const std::vector<double>& leftward,
            std::vector<Hand>& hands) {
    const auto hand_score = [&](std::span<const int> notes, Hand hand) {
        if (notes.empty()) return 0.0;
        const int span = performance.notes[notes.back()].pitch - performance.notes[notes.front()].pitch;
        double score = -stretch_cost * std::max(0, span - widest_reach);
        for (const int note : notes) score += hand == Hand::left ? leftward[note] : 0;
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
    const std::vector<double> leftward = leftward_odds(performance.notes, reading);
    for (const Chord& chord : reading.chords) {
        std::map<int, std::vector<int>> parts;
        for (const int note : chord.notes) parts[performance.notes[note].part].push_back(note);
        for (const auto& [part, notes] : parts) {
            if (style_of(performance.parts[part].program).staves == 2) divide(notes, performance, leftward, hands);
        }
    }
    return hands;
}

}  // namespace earscore
