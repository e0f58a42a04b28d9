#include <map>

#include "marking/passes.h"
#include "model/changes.h"
#include "numeric/quantile.h"

namespace earscore {
namespace {

// A slur is a run of joined notes that the player sets off from what is round it.
constexpr Seconds joined_gap = 0.015;
constexpr Seconds parted_gap = 0.07;
constexpr int fewest_slurred = 3;
constexpr int most_slurred = 16;
constexpr int longest_slur = 8;  // beats

// A hairpin leads to a new dynamic, over the bar before it, if the playing is on its way there.
constexpr double least_swell = 8;   // of velocity, from the first half of that bar to the second
constexpr int fewest_swelling = 4;  // notes

/// The highest note at each onset of the first voice.
std::vector<int> top_line(const Transcription& transcription, int part) {
    std::map<Fraction, int> tops;
    for (int index = 0; index < count(transcription.notes); ++index) {
        const WrittenNote& note = transcription.notes[index];
        if (note.staff != Staff{part} || note.voice != 0 || note.rhythm.role != Role::principal) continue;
        int& top = tops.try_emplace(note.rhythm.onset, index).first->second;
        if (transcription.performance.notes[index].pitch > transcription.performance.notes[top].pitch) top = index;
    }
    std::vector<int> line;
    for (const auto& [onset, index] : tops) line.push_back(index);
    return line;
}

void add_slurs(const Transcription& transcription, const std::vector<int>& line, std::vector<Spanner>& spanners) {
    const std::vector<Note>& played = transcription.performance.notes;
    const auto gap_after = [&](int at) {
        return at < 0 || at + 1 >= count(line) ? parted_gap : played[line[at + 1]].onset - played[line[at]].offset;
    };
    const auto is_joined = [&](int at) {
        return gap_after(at) < joined_gap &&
               transcription.notes[line[at]].end() == transcription.notes[line[at + 1]].rhythm.onset;
    };
    // Between two strikes of one key the finger must rise, which says nothing.
    const auto is_parted = [&](int at) {
        return gap_after(at) >= parted_gap &&
               (at < 0 || at + 1 >= count(line) || played[line[at]].pitch != played[line[at + 1]].pitch);
    };
    for (int first = 0, last = 0; first < count(line); first = ++last) {
        while (is_joined(last)) ++last;
        const WrittenNote& from = transcription.notes[line[first]];
        const WrittenNote& to = transcription.notes[line[last]];
        const int notes = last - first + 1;
        if (notes >= fewest_slurred && notes <= most_slurred && notes < count(line) &&
            to.rhythm.onset - from.rhythm.onset <= longest_slur && is_parted(first - 1) && is_parted(last))
            spanners.push_back({Spanner::Kind::slur, from.id, to.id});
    }
}

void add_hairpins(const Transcription& transcription, const std::vector<BarSpan>& bars, const std::vector<int>& line,
                  const std::vector<DynamicMark>& dynamics, std::vector<Spanner>& spanners) {
    if (dynamics.empty()) return;
    const std::vector<DynamicMark> levels = by_bar(dynamics, transcription.grid, bars);
    const auto line_from = [&](int beat) {
        return std::ranges::lower_bound(line, Fraction(beat), {},
                                        [&](int index) { return transcription.notes[index].rhythm.onset; });
    };
    const auto loudness = [&](auto from, auto to) {
        std::vector<double> velocities;
        for (; from != to; ++from) velocities.push_back(transcription.performance.notes[*from].velocity);
        return median(velocities);
    };
    for (int bar = 1; bar < count(bars); ++bar) {
        const auto first = line_from(bars[bar - 1].first_beat);
        const auto end = line_from(bars[bar].first_beat);
        const bool has_its_own = bar == 1 || levels[bar - 1].level != levels[bar - 2].level;
        if (levels[bar].level == levels[bar - 1].level || has_its_own || end - first < fewest_swelling) continue;
        const bool grows = levels[bar].level > levels[bar - 1].level;
        const auto middle = first + (end - first) / 2;
        if ((loudness(middle, end) - loudness(first, middle)) * (grows ? 1 : -1) >= least_swell)
            spanners.push_back({grows ? Spanner::Kind::crescendo : Spanner::Kind::diminuendo,
                                transcription.notes[*first].id, transcription.notes[end[-1]].id});
    }
}

}  // namespace

std::vector<Spanner> find_spanners(const Transcription& transcription, const std::vector<BarSpan>& bars) {
    std::vector<Spanner> spanners;
    for (int part = 0; part < count(transcription.performance.parts); ++part) {
        const std::vector<int> line = top_line(transcription, part);
        add_slurs(transcription, line, spanners);
        add_hairpins(transcription, bars, line, those_with(transcription.dynamics, &DynamicMark::part, part), spanners);
    }
    return spanners;
}

}  // namespace earscore
