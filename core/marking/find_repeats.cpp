#include <array>
#include <map>
#include <set>
#include <tuple>

#include "marking/passes.h"
#include "model/changes.h"

namespace earscore {
namespace {

// In bars.
constexpr int shortest_repeat = 4;
constexpr int longest_repeat = 160;
constexpr int longest_ending = 2;

struct Likenesses {
    std::vector<int> kinds;          // bars that are written alike have the same
    std::vector<bool> is_tied_into;  // for each bar, and the end
};

Likenesses likenesses_of(const Transcription& transcription, const std::vector<BarSpan>& bars) {
    using Stroke = std::tuple<Staff, Fraction, Fraction, int>;
    std::vector<std::vector<Stroke>> strokes(bars.size());
    Likenesses likenesses{.is_tied_into = std::vector<bool>(bars.size() + 1)};
    for (int index = 0; index < count(transcription.notes); ++index) {
        const WrittenNote& note = transcription.notes[index];
        if (note.rhythm.role == Role::ornament) continue;
        const int bar = bar_at(bars, note.rhythm.onset);
        strokes[bar].emplace_back(note.staff, note.rhythm.onset - bars[bar].first_beat, note.rhythm.value,
                                  transcription.performance.notes[index].pitch);
        for (int next = bar + 1; next < count(bars) && bars[next].first_beat < note.end(); ++next)
            likenesses.is_tied_into[next] = true;
    }
    std::map<std::tuple<std::vector<Stroke>, int, Fraction, int, int>, int> kinds;
    for (int bar = 0; bar < count(bars); ++bar) {
        std::ranges::sort(strokes[bar]);
        const Seconds time = time_in(bars[bar], transcription.grid);
        const auto content =
            std::tuple(std::move(strokes[bar]), bars[bar].beats, bars[bar].beat_length,
                       key_at(transcription.keys, time).fifths, in_force(transcription.tempi, time).tempo);
        likenesses.kinds.push_back(kinds.try_emplace(content, count(kinds)).first->second);
    }
    return likenesses;
}

}  // namespace

std::vector<Repeat> find_repeats(const Transcription& transcription, const std::vector<BarSpan>& bars) {
    const Likenesses likenesses = likenesses_of(transcription, bars);
    const std::vector<int>& kinds = likenesses.kinds;
    std::vector<Repeat> repeats;
    for (int first = first_bar_number(transcription, bars) == 0 ? 1 : 0; first < count(bars); ++first) {
        for (int length = std::min(longest_repeat, (count(bars) - first) / 2); length >= shortest_repeat; --length) {
            const int again = first + length;
            int alike = 0;
            while (alike < length && kinds[first + alike] == kinds[again + alike]) ++alike;
            if (alike < std::max(shortest_repeat, length - longest_ending)) continue;
            // A figure that only goes round and round is no section.
            if (2 * std::set(kinds.begin() + first, kinds.begin() + again).size() <=
                static_cast<std::size_t>(std::min(length, 2 * shortest_repeat - 1)))
                continue;
            if (std::ranges::any_of(std::array{first, again, first + alike, again + alike},
                                    [&](int bar) { return likenesses.is_tied_into[bar]; }))
                continue;
            repeats.push_back({transcription.grid.time_at(bars[first].first_beat),
                               transcription.grid.time_at(bars[again].first_beat)});
            first = again + length - 1;
            break;
        }
    }
    return repeats;
}

}  // namespace earscore
