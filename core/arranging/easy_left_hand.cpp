#include "arranging/easy_left_hand.h"

#include <map>
#include <span>

#include "model/changes.h"
#include "model/harmony.h"

namespace earscore {
namespace {

// In semitones of movement.
constexpr double inversion_cost = 2.5;
constexpr double straying_from_home_cost = 0.4;  // for each semitone between a chord's lowest note and `home_pitch`
constexpr double crowding_cost = 20;             // for each that it reaches into the tune
constexpr int home_pitch = 48;
constexpr int lowest_grip = 38;
constexpr int widest_grip = 9;

/// Pitches from the bottom up, with their spellings.
using Grip = std::vector<std::pair<int, int>>;

/// A chord that is struck once, in beats.
struct Hold {
    int first = 0;
    int last = 0;
    std::string label;
};

std::string commonest_chord(const Transcription& tune, int first, int last) {
    std::vector<std::string> labels;
    for (int beat = first; beat < last; ++beat)
        labels.push_back(in_force(tune.chords, tune.grid.time_at(beat + 0.5)).label);
    return std::ranges::max(labels, {}, [&](const std::string& label) { return std::ranges::count(labels, label); });
}

/// A pickup is left to the tune.
std::vector<Hold> holds_of(const Transcription& tune, const std::vector<BarSpan>& bars, Fraction start) {
    std::vector<Hold> holds;
    for (const BarSpan& bar : bars) {
        if (start > bar.first_beat && bars.size() > 1) continue;
        const int first = std::max<int>(bar.first_beat, static_cast<int>(start.ceil()));
        if (first >= bar.end_beat()) continue;
        const int middle = bar.beats % 2 == 0 && bar.beat_length * bar.beats > 2 && first == bar.first_beat
                               ? first + bar.beats / 2
                               : bar.end_beat();
        holds.push_back({first, middle, commonest_chord(tune, first, middle)});
        if (middle == bar.end_beat()) continue;
        const Hold second{middle, bar.end_beat(), commonest_chord(tune, middle, bar.end_beat())};
        if (second.label == holds.back().label) {
            holds.back().last = second.last;
        } else {
            holds.push_back(second);
        }
    }
    return holds;
}

/// The root, the third and the fifth; a dominant seventh has its seventh in place of the fifth.
std::vector<int> easy_spellings(const Harmony& harmony) {
    const ChordKind& kind = *harmony.kind;
    const auto first_of = [&](std::initializer_list<int> fifths) {
        const auto found = std::ranges::find_if(fifths, [&](int above) { return kind.has(pitch_class_of(above)); });
        return harmony.root + (found == fifths.end() ? 1 : *found);
    };
    std::vector spellings{harmony.root, first_of({4, -3, -1, 2}),
                          kind.has(4) && kind.has(10) ? harmony.root - 2 : first_of({1, -6, 8})};
    if (spellings[1] == spellings[2]) spellings.pop_back();
    for (int& spelling : spellings) {
        if (std::abs(alteration_of(spelling)) > 1) spelling = nearest_spelling(pitch_class_of(spelling), 2);
    }
    return spellings;
}

Grip best_grip(const Harmony& harmony, const Grip& before, int ceiling) {
    const std::vector<int> spellings = easy_spellings(harmony);
    const int bass = pitch_class_of(harmony.bass.value_or(harmony.root));
    std::multimap<double, Grip> grips;  // by cost
    for (int lowest = lowest_grip; lowest < lowest_grip + 20; ++lowest) {
        Grip grip;
        for (const int spelling : spellings)
            grip.emplace_back(lowest + modulo(pitch_class_of(spelling) - lowest, 12), spelling);
        std::ranges::sort(grip);
        if (grip.front().first != lowest || grip.back().first - lowest > widest_grip) continue;
        const int moved = before.empty() ? 0
                                         : std::abs(lowest - before.front().first) +
                                               std::abs(grip.back().first - before.back().first);
        grips.emplace(moved / 2.0 + (lowest % 12 == bass ? 0 : inversion_cost) +
                          straying_from_home_cost * std::abs(lowest - home_pitch) +
                          crowding_cost * std::max(0, grip.back().first + 1 - ceiling),
                      grip);
    }
    return grips.begin()->second;
}

}  // namespace

void add_easy_left_hand(Transcription& tune, const std::vector<BarSpan>& bars, Fraction start, NoteId first_id) {
    constexpr double softer = 0.8;                                                   // than the tune
    std::vector<int> lowest(bars.back().end_beat() - bars.front().first_beat, 128);  // of the tune, in each beat
    double loudness = 0;
    for (int index = 0; index < count(tune.notes); ++index) {
        const Note& played = tune.performance.notes[index];
        for (auto beat = tune.notes[index].rhythm.onset.floor();
             beat < std::min<Fraction>(tune.notes[index].end(), bars.back().end_beat()); ++beat)
            lowest.at(beat - bars.front().first_beat) =
                std::min(lowest.at(beat - bars.front().first_beat), played.pitch);
        loudness += softer * played.velocity / count(tune.notes);
    }
    Grip before;
    for (const Hold& hold : holds_of(tune, bars, start)) {
        const std::optional<Harmony> harmony = parse_harmony(hold.label);
        if (!harmony) continue;
        const int ceiling =
            std::ranges::min(std::span(lowest).subspan(hold.first - bars.front().first_beat, hold.last - hold.first));
        before = best_grip(*harmony, before, ceiling);
        for (const auto& [pitch, spelling] : before) {
            const Seconds onset = std::max(0.0, tune.grid.time_at(hold.first));
            tune.performance.notes.push_back({onset, std::max(onset, tune.grid.time_at(hold.last)), pitch,
                                              std::max(1, static_cast<int>(loudness)), 1, 0, first_id});
            tune.notes.push_back({.id = first_id++,
                                  .staff = {0, Hand::left},
                                  .spelling = spelling,
                                  .rhythm = {hold.first, hold.last - hold.first},
                                  .melody = false,
                                  .locked = {NoteField::onset}});
        }
    }
}

}  // namespace earscore
