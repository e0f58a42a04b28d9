#include "players/tuning_up.h"

#include <algorithm>
#include <array>
#include <numeric>

#include "numeric/indices.h"

namespace earscore {
namespace {

constexpr Seconds silence_after = 1.5;
constexpr Seconds shortest_tuning = 3;
constexpr Seconds longest_tuning = 120;
constexpr Seconds tuning_tone = 1;   // or longer
constexpr double least_long = 0.75;  // shares of all that sounds
constexpr double least_on_strings = 0.9;
constexpr double least_on_a = 0.35;
constexpr double least_on_b_flat = 0.9;

enum PitchClass : std::size_t { c = 0, d = 2, e = 4, g = 7, a = 9, b_flat = 10 };

bool is_tuning(std::span<const Note> notes) {
    std::array<Seconds, 12> sounding{};
    Seconds in_long_tones = 0;
    for (const Note& note : notes) {
        const Seconds length = note.offset - note.onset;
        sounding.at(note.pitch % 12) += length;
        in_long_tones += length >= tuning_tone ? length : 0;
    }
    const Seconds all = std::reduce(sounding.begin(), sounding.end());
    const Seconds on_strings = sounding[c] + sounding[g] + sounding[d] + sounding[a] + sounding[e];
    // Whoever tunes takes the note more than once, and the first of a piece's held chords may stand alone.
    const auto takes_it_again = [&](const Note& note) { return note.onset > notes.front().onset + tuning_tone; };
    return in_long_tones >= least_long * all && std::ranges::any_of(notes, takes_it_again) &&
           (sounding[b_flat] >= least_on_b_flat * all ||
            (on_strings >= least_on_strings * all && sounding[a] >= least_on_a * all));
}

}  // namespace

int notes_of_tuning_up(std::span<const Note> notes) {
    int found = 0;
    Seconds end = 0;
    for (int index = 1; index < count(notes) && end < notes.front().onset + longest_tuning; ++index) {
        end = std::max(end, notes[index - 1].offset);
        if (notes[index].onset < end + silence_after || end < notes.front().onset + shortest_tuning) continue;
        if (!is_tuning(notes.first(index))) break;
        // Slow music may be all long tones and rests, but it does not turn into something else.
        if (!is_tuning(notes.subspan(index))) found = index;
    }
    return found;
}

}  // namespace earscore
