#include "fingering/tablature.h"

#include <cmath>
#include <map>

#include "fingering/grips.h"

namespace earscore {
namespace {

// A state is a chord's strings together with the fret of the first finger. The costs were checked on GuitarSet's
// players 01 to 05.
constexpr int highest_fret = 22;
constexpr int hand_frets = 4;
constexpr double stretch_fret_cost = 1.2;  // for a fret beside those
constexpr double open_string_cost = 0.1;   // for each fret that the hand is up the neck
constexpr double position_cost = 0.02;     // for each fret between the hand and its usual place
constexpr int usual_position = 3;
constexpr double skipped_string_cost = 0.5;
constexpr double shift_cost = 1;
constexpr double fret_shift_cost = 0.25;
constexpr double rest_shift_share = 0.6;
constexpr double string_crossing_cost = 0.15;
constexpr double left_out_cost = 30;
constexpr std::size_t most_ways = 48;
constexpr int no_string = -1;

struct Fretting {
    std::vector<int> strings;  // for each note, from the lowest string at 0
    int position = 1;
    double middle_string = 0;
    double cost = 0;
};

/// Places the rest of a chord's notes, each on a higher string than the one before.
void extend(Fretting way, int next_string, const StruckChord& chord, const std::vector<int>& open, int frets,
            std::vector<Fretting>& ways) {
    if (way.strings.size() == chord.heads.size()) return ways.push_back(std::move(way));
    bool has_a_string = false;
    for (int string = next_string; string < count(open); ++string) {
        const int fret = chord.heads[way.strings.size()]->pitch - open[string];
        const int beside = std::max({0, way.position - fret, fret - (way.position + hand_frets - 1)});
        if (fret < 0 || fret > frets || (fret > 0 && beside > 1)) continue;
        Fretting more = way;
        more.cost += (fret == 0 ? open_string_cost * (way.position - 1) : stretch_fret_cost * beside) +
                     (next_string > 0 ? skipped_string_cost * (string - next_string) : 0);
        more.middle_string += 1.0 * string / count(chord.heads);
        more.strings.push_back(string);
        extend(std::move(more), string + 1, chord, open, frets, ways);
        has_a_string = true;
    }
    if (has_a_string) return;
    way.strings.push_back(no_string);
    way.cost += left_out_cost;
    extend(std::move(way), next_string, chord, open, frets, ways);
}

std::vector<Fretting> ways_to_fret(const StruckChord& chord, const std::vector<int>& open, int frets) {
    std::vector<Fretting> ways;
    for (int position = 1; position <= frets - hand_frets + 1; ++position)
        extend({.position = position, .cost = position_cost * std::abs(position - usual_position)}, 0, chord, open,
               frets, ways);
    std::ranges::stable_sort(ways, {}, &Fretting::cost);
    std::erase_if(ways,
                  [least = ways.front().cost](const Fretting& way) { return way.cost > least + left_out_cost / 2; });
    ways.resize(std::min(ways.size(), most_ways));
    return ways;
}

/// The staff above has the rhythm and the marks, so tablature shows only where a string is struck.
void keep_only_frets(StaffBar& bar, const std::map<int, NoteHead>& placed) {
    for (Voice& voice : bar.voices) {
        for (Event& event : voice) {
            std::erase_if(event.heads, [&](const NoteHead& head) {
                return head.tied_back || !placed.contains(head.note) || placed.at(head.note).string == 0;
            });
            for (NoteHead& head : event.heads)
                head = {.pitch = head.pitch,
                        .spelling = head.spelling,
                        .note = head.note,
                        .string = head.string,
                        .fret = head.fret};
            if (event.tuplet) event.tuplet->numbered = false;
            event = {.onset = event.onset,
                     .duration = event.duration,
                     .value = event.value,
                     .dots = event.dots,
                     .tuplet = event.tuplet,
                     .heads = event.heads,
                     .hidden = event.heads.empty()};
        }
    }
}

}  // namespace

void add_tablature(ScorePart& part, const std::vector<int>& tuning, int capo) {
    part.tuning = tuning;
    part.capo = capo;
    for (Bar& bar : part.bars) bar.staves.push_back(bar.staves.front());
    const std::vector<StruckChord> chords = struck_chords(part, 1);
    std::vector<int> open = tuning;
    for (int& pitch : open) pitch += capo - part.transposition.semitones;
    std::vector<std::vector<Fretting>> ways;
    for (const StruckChord& chord : chords) ways.push_back(ways_to_fret(chord, open, highest_fret - capo));
    const std::vector<Fretting> chosen =
        easiest_ways(ways, [&](int chord, const Fretting& before, const Fretting& now) {
            const double shift = before.position == now.position
                                     ? 0
                                     : shift_cost + fret_shift_cost * std::abs(before.position - now.position);
            return (chords[chord].follows_a_rest ? rest_shift_share : 1) * shift +
                   string_crossing_cost * std::abs(before.middle_string - now.middle_string);
        });
    std::map<int, NoteHead> placed;  // by note
    for (int index = 0; index < count(chords); ++index) {
        for (int note = 0; note < count(chords[index].heads); ++note) {
            NoteHead& head = *chords[index].heads[note];
            const int string = chosen[index].strings[note];
            if (string != no_string)
                std::tie(head.string, head.fret) = std::pair(count(open) - string, head.pitch - open[string]);
            placed[head.note] = head;
        }
    }
    for (Bar& bar : part.bars) keep_only_frets(bar.staves.back(), placed);
}

}  // namespace earscore
