#include "quantising/sequenced_lengths.h"

#include <cmath>
#include <set>

#include "numeric/indices.h"
#include "numeric/quantile.h"
#include "numeric/rounding.h"

namespace earscore {
namespace {

constexpr double nearly_all = 0.85;
constexpr double slack = 0.025;  // beats: two ticks of the coarsest sequencers
constexpr int longest_value = 256;
constexpr double slack_a_beat = 0.005;      // more, for each beat of a value
constexpr double most_slack_beats = 8;      // up to this many
constexpr double even_tempo_slack = 0.001;  // as a share of the beat before

// Shares of the time to the next onset that a note may last, and still tell the gate time.
constexpr double least_gate_share = 0.7;
constexpr double most_gate_share = 1.15;

struct Played {
    int note = 0;
    Fraction onset;
    double length = 0;  // beats
};

/// A sequencer plays each note for a share of its value, or for all but a few ticks.
struct Gate {
    double share = 1;
    double gap = 0;  // beats
};

/// Beats that were found by ear pass through the notes on them, so those notes prove nothing unless the tempo is even.
bool has_exact_onsets(const Line& line, const std::vector<Played>& notes) {
    int exact = 0;
    int informative = 0;
    for (const Played& played : notes) {
        const double position = line.grid.position_at(line.note(played.note).onset);
        if (std::abs(position - played.onset.to_double()) > slack / 2) continue;
        ++exact;
        const auto period = [&](int after) {
            return line.grid.time_at(position + after + 1) - line.grid.time_at(position + after);
        };
        informative += !played.onset.is_whole() || std::abs(period(0) / period(-1) - 1) < even_tempo_slack ? 1 : 0;
    }
    return exact >= nearly_all * count(notes) && 3 * informative >= count(notes);
}

/// The simplest point that the length stands for.
std::optional<Fraction> end_of(const Played& played, Gate gate, const CanEnd& can_end) {
    if (played.length > longest_value - 1) return std::nullopt;
    for (const int parts : beat_divisions) {
        for (const double value : {played.length, played.length + gate.gap, played.length / gate.share}) {
            const double position = played.onset.to_double() + value;
            const Fraction end(std::llround(position * parts), parts);
            if (end > played.onset &&
                std::abs(end.to_double() - position) < slack + slack_a_beat * std::min(value, most_slack_beats) &&
                can_end(played.onset, end))
                return end;
        }
    }
    return std::nullopt;
}

/// From the notes that end a little off the next one's onset, where no rest could be meant.
Gate gate_of(const std::vector<Played>& notes, const CanEnd& can_end) {
    std::set<double> onsets;
    for (const Played& played : notes) onsets.insert(played.onset.to_double());
    std::vector<double> shares;
    std::vector<double> gaps;
    for (const Played& played : notes) {
        const auto next = onsets.upper_bound(played.onset.to_double() + played.length / most_gate_share);
        if (next == onsets.end() || end_of(played, {}, can_end)) continue;
        const double value = *next - played.onset.to_double();
        if (played.length < least_gate_share * value) continue;
        shares.push_back(played.length / value);
        gaps.push_back(value - played.length);
    }
    return shares.empty() ? Gate{} : Gate{median(shares), median(gaps)};
}

/// Some notation programs cut a quarter of a beat off every long note. A composer would not.
void restore_long_notes(std::vector<Played>& notes) {
    constexpr double cut = 0.25;  // beats, like the next two
    constexpr double shortest_long_value = 1.5;
    constexpr double long_value_step = 0.5;
    const auto is_long = [](const Played& played) { return played.length > shortest_long_value - cut - slack; };
    std::set<Fraction> onsets;
    for (const Played& played : notes) onsets.insert(played.onset);
    const auto is_cut = [&](const Played& played) {
        return is_long(played) && std::abs(std::remainder(played.length + cut, long_value_step)) < slack &&
               played.onset.denominator() <= 2 &&
               !onsets.contains(played.onset + Fraction(nearest(4 * played.length), 4));
    };
    const auto cuts = static_cast<double>(std::ranges::count_if(notes, is_cut));
    if (cuts < 3 || cuts < nearly_all * static_cast<double>(std::ranges::count_if(notes, is_long))) return;
    for (Played& played : notes) played.length += is_cut(played) ? cut : 0;
}

}  // namespace

std::map<int, Fraction> sequenced_ends(const Line& line, const std::vector<NoteRhythm>& rhythms,
                                       const CanEnd& can_end) {
    std::vector<Played> notes;
    for (const int index : line.with_role(Role::principal, rhythms)) {
        const Note& note = line.note(index);
        if (rhythms[index].ornament == Ornament::none)
            notes.push_back(
                {index, rhythms[index].onset, line.grid.position_at(note.offset) - line.grid.position_at(note.onset)});
    }
    if (!has_exact_onsets(line, notes)) return {};
    restore_long_notes(notes);
    const Gate gate = gate_of(notes, can_end);
    std::map<int, Fraction> ends;
    for (const Played& played : notes) {
        if (const auto end = end_of(played, gate, can_end)) ends[played.note] = *end;
    }
    if (count(ends) < nearly_all * count(notes)) return {};
    return ends;
}

}  // namespace earscore
