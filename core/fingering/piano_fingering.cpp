#include "fingering/piano_fingering.h"

#include <array>
#include <bit>
#include <cmath>
#include <utility>

#include "fingering/grips.h"

namespace earscore {
namespace {

// The spans are those of Parncutt, Sloboda, Clarke, Raekallio and Desain (1997), in semitones from the finger nearer
// the thumb to the other: the least and the most that are practical, comfortable and relaxed.
struct Span {
    int least_practical, least_comfortable, least_relaxed, most_relaxed, most_comfortable, most_practical;
};

constexpr std::array<std::array<Span, 5>, 4> finger_spans{{
    {{{}, {-5, -3, 1, 5, 8, 10}, {-4, -2, 3, 7, 10, 12}, {-3, -1, 5, 9, 12, 14}, {-1, 1, 7, 10, 13, 15}}},
    {{{}, {}, {1, 1, 1, 2, 3, 5}, {1, 1, 3, 4, 5, 7}, {2, 2, 5, 6, 8, 10}}},
    {{{}, {}, {}, {1, 1, 1, 2, 2, 4}, {1, 1, 3, 4, 5, 7}}},
    {{{}, {}, {}, {}, {1, 1, 1, 2, 3, 5}}},
}};

// Costs, in semitones beyond a relaxed span.
constexpr double stretch_cost = 2;
constexpr double lift_cost = 9;  // where the hand cannot join two notes
constexpr double thumb_pass_cost = 1.5;
constexpr double change_on_a_key_cost = 2;
constexpr double thumb_on_black_cost = 3;
constexpr double little_finger_on_black_cost = 1;
constexpr double weak_finger_cost = 0.1;
constexpr double chord_move_share = 0.15;  // between chords the hand moves as a whole
constexpr double leisure_share = 0.3;

/// Fingers from 0, the thumb, on keys whose pitches rise outwards.
struct Fingers {
    std::vector<std::pair<int, int>> keys;
    double cost = 0;
};

bool is_black(int pitch) { return nearest_spelling(pitch, 4) > 5; }

double span_cost(int inner, int outer, int distance) {
    const Span& span = finger_spans.at(inner).at(outer);
    const auto beyond = [&](int least, int most) { return std::max({0, least - distance, distance - most}); };
    if (beyond(span.least_practical, span.most_practical) > 0) return 2 * lift_cost;
    if (distance < 0)
        return thumb_pass_cost + (outer == 2 ? 0 : 0.5) + 0.5 * (-distance - 1) +
               stretch_cost * beyond(span.least_comfortable, 0);
    return beyond(span.least_relaxed, span.most_relaxed) +
           stretch_cost * beyond(span.least_comfortable, span.most_comfortable);
}

double step_cost(std::pair<int, int> from, std::pair<int, int> to) {
    if (from.second == to.second) return from.first == to.first ? 0 : change_on_a_key_cost;
    if (from.first == to.first) return lift_cost + 1;
    if (from.first > to.first) std::swap(from, to);
    // A leap is easiest towards the finger that leads.
    const int distance = to.second - from.second;
    return std::min(span_cost(from.first, to.first, distance),
                    lift_cost + (distance > 0 ? 4 - to.first + from.first : 5));
}

double move_cost(const Fingers& before, const Fingers& now) {
    if (before.keys.size() == 1 && now.keys.size() == 1) return step_cost(before.keys.front(), now.keys.front());
    return chord_move_share *
           (step_cost(before.keys.front(), now.keys.front()) + step_cost(before.keys.back(), now.keys.back()));
}

std::vector<Fingers> ways_to_finger(const StruckChord& chord, int outwards) {
    std::vector<Fingers> ways;
    for (unsigned used = 1; used < 32; ++used) {
        if (std::popcount(used) != count(chord.heads)) continue;
        Fingers& way = ways.emplace_back();
        for (int finger = 0; finger < 5; ++finger) {
            if ((used >> static_cast<unsigned>(finger) & 1U) == 0) continue;
            const int pitch = chord.heads[way.keys.size()]->pitch;
            for (const auto& [inner, key] : way.keys) way.cost += span_cost(inner, finger, outwards * pitch - key);
            way.keys.emplace_back(finger, outwards * pitch);
            way.cost += finger >= 3 ? weak_finger_cost : 0;
            if (is_black(pitch) && chord.heads.size() == 1)
                way.cost += finger == 0 ? thumb_on_black_cost : finger == 4 ? little_finger_on_black_cost : 0;
        }
    }
    return ways;
}

/// A position is the letter that lies under the thumb, were the fingers on neighbouring letters.
void show_new_positions(const std::vector<StruckChord>& chords, const std::vector<Fingers>& chosen, int outwards) {
    std::optional<int> position;
    for (int index = 0; index < count(chords); ++index) {
        const NoteHead& inner = *chords[index].heads.front();
        const int letter = 7 * octave_of(inner.pitch, inner.spelling) + modulo(letter_of(inner.spelling) - 'C', 7);
        const int here = outwards * letter - chosen[index].keys.front().first;
        const bool has_moved = std::exchange(position, here) != here;
        const bool is_a_new_chord =
            chosen[index].keys.size() > 1 && (index == 0 || chosen[index].keys != chosen[index - 1].keys);
        for (int note = 0; note < count(chords[index].heads) && (has_moved || is_a_new_chord); ++note)
            chords[index].heads[note]->finger = chosen[index].keys[note].first + 1;
    }
}

}  // namespace

void add_fingering(ScorePart& part) {
    for (const int staff : {0, 1}) {
        std::vector<StruckChord> chords = struck_chords(part, staff);
        const int outwards = staff == 0 ? 1 : -1;  // from the thumb, in pitch
        std::vector<std::vector<Fingers>> ways;
        for (StruckChord& chord : chords) {
            if (staff == 1) std::ranges::reverse(chord.heads);
            chord.heads.resize(std::min<std::size_t>(chord.heads.size(), 5));
            ways.push_back(ways_to_finger(chord, outwards));
        }
        const std::vector<Fingers> chosen =
            easiest_ways(ways, [&](int chord, const Fingers& before, const Fingers& now) {
                const bool has_time = chords[chord].follows_a_rest || chords[chord].gap >= 2;
                return (has_time ? leisure_share : 1) * move_cost(before, now);
            });
        show_new_positions(chords, chosen, outwards);
    }
}

}  // namespace earscore
