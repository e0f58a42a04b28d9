#include "notation/marks.h"

#include <array>
#include <cmath>
#include <map>
#include <numeric>

#include "numeric/indices.h"
#include "numeric/quantile.h"
#include "numeric/rounding.h"
#include "numeric/steady_path.h"

namespace earscore {
namespace {

/// To a number that a metronome has.
int rounded_tempo(double tempo) {
    const int step = tempo < 72 ? 1 : tempo < 140 ? 2 : 4;
    return std::max(1, step * nearest(tempo / step + 1e-3));  // a tie must not hang on the last bit of a beat's time
}

/// Beats a minute, without the beats in which the player stops.
double tempo_in(const BarSpan& bar, const BeatGrid& grid) {
    std::vector<Seconds> periods;
    for (int beat = bar.first_beat; beat < bar.end_beat(); ++beat)
        periods.push_back(grid.time_at(beat + 1) - grid.time_at(beat));
    std::erase_if(periods, [usual = quantile(periods, 0.34)](Seconds period) { return period > 1.4 * usual; });
    return 60 * count(periods) / std::accumulate(periods.begin(), periods.end(), 0.0);
}

/// Notation programs hang a pedal mark on a note or rest of the lowest staff: this is the one sounding at a position.
Fraction anchor_at(const MarkedPart& part, Fraction position) {
    const int bar = bar_at(part.spans, position);
    const BarSpan& span = part.spans[bar];
    Fraction latest = part.part.bars[bar].start;
    for (const Voice& voice : part.part.bars[bar].staves.back().voices) {
        for (const Event& event : voice) {
            if (event.onset <= (position - span.first_beat) * span.beat_length) latest = std::max(latest, event.onset);
        }
    }
    return latest / span.beat_length + span.first_beat;
}

}  // namespace

void MarkedPart::add(Fraction position, Mark mark) const {
    const int bar = bar_at(spans, position);
    mark.onset = std::max(part.bars[bar].start, quarters_at(spans, position) - spans[bar].start);
    auto& marks = part.bars[bar].marks;
    marks.insert(std::ranges::upper_bound(marks, mark.onset, {}, &Mark::onset), std::move(mark));
}

std::vector<int> MarkedPart::notes() const {
    std::vector<int> notes;
    for (int note = 0; note < count(transcription.rhythms); ++note) {
        if (transcription.performance.notes[note].part == index && transcription.rhythms[note].role == Role::principal)
            notes.push_back(note);
    }
    return notes;
}

void add_tempo_marks(const MarkedPart& part) {
    // Rubato gets no mark: a new tempo must differ by about a third, for eight bars or so.
    constexpr double change_cost = 2.6;
    constexpr int tempo_steps = 60;
    const BeatGrid& grid = part.transcription.grid;
    std::vector<double> tempi;
    Table scores(count(part.spans), tempo_steps);
    for (const BarSpan& bar : part.spans) {
        tempi.push_back(tempo_in(bar, grid));
        for (int step = 0; step < tempo_steps; ++step) {
            const double distance = std::abs(std::log(tempi.back() / 15) - 0.06 * step);
            scores[count(tempi) - 1][step] = static_cast<float>(-std::min(distance, 0.5));
        }
    }
    const std::vector<int> path = steady_path(scores, change_cost);
    int marked = 0;
    for (int first = 0, last = 0; first < count(path); first = last) {
        const auto same_beat = [&](int bar) { return part.spans[bar].beat_length == part.spans[first].beat_length; };
        while (last < count(path) && path[last] == path[first] && same_beat(last)) ++last;
        const int tempo = rounded_tempo(median({tempi.begin() + first, tempi.begin() + last}));
        if (first > 0 && same_beat(first - 1) && std::abs(std::log(1.0 * tempo / marked)) < 0.15) continue;
        const bool swing = first == 0 && part.transcription.swing;
        part.add(part.spans[first].first_beat,
                 {.kind = Mark::Kind::tempo, .text = swing ? "Swing" : "", .number = marked = tempo});
    }
}

void add_dynamics(const MarkedPart& part) {
    constexpr auto levels = std::to_array<std::pair<const char*, double>>(
        {{"pp", 38}, {"p", 52}, {"mp", 63}, {"mf", 73}, {"f", 85}, {"ff", 99}});
    constexpr double change_cost = 3;  // in bars that are one level out
    std::vector<std::vector<double>> velocities(part.spans.size());
    std::vector<Fraction> entries(part.spans.size());
    std::map<int, int> distinct;
    for (const int note : part.notes()) {
        const Fraction onset = part.transcription.rhythms[note].onset;
        const int bar = bar_at(part.spans, onset);
        entries[bar] = velocities[bar].empty() ? onset : std::min(entries[bar], onset);
        velocities[bar].push_back(part.transcription.performance.notes[note].velocity);
        ++distinct[part.transcription.performance.notes[note].velocity];
    }
    if (distinct.size() < 2) return;  // a keyboard without touch says nothing about dynamics
    Table scores(count(velocities), count(levels));
    for (int bar = 0; bar < count(velocities); ++bar) {
        if (velocities[bar].empty()) continue;
        const double weight = std::min(1.0, std::pow(count(velocities[bar]) / 6.0, 2));  // one note makes no dynamic
        const double loudness = quantile(velocities[bar], 0.7);  // the tune's, more than the accompaniment's
        for (int level = 0; level < count(levels); ++level)
            scores[bar][level] = static_cast<float>(-weight * std::pow((loudness - levels.at(level).second) / 12, 2));
    }
    int marked = -1;
    const std::vector<int> path = steady_path(scores, change_cost);
    for (int bar = 0; bar < count(path); ++bar) {
        if (path[bar] == marked || velocities[bar].empty()) continue;
        part.add(entries[bar], {.kind = Mark::Kind::dynamic, .text = levels.at(marked = path[bar]).first});
    }
}

void add_pedal_marks(const MarkedPart& part) {
    constexpr Seconds shortest = 0.4;  // dabs of the pedal are the player's own business
    std::map<Seconds, Fraction> onsets;
    for (const int note : part.notes())
        onsets[part.transcription.performance.notes[note].onset] = part.transcription.rhythms[note].onset;
    if (onsets.empty()) return;
    const Fraction end = part.spans.back().end_beat();
    std::optional<Fraction> lifted;
    for (const Pedal& span : pedal_of(part.transcription.performance, part.index)) {
        // The foot goes down just after the notes that it is meant for, and comes up with the next ones.
        auto caught = onsets.upper_bound(span.down + 0.02);
        if (caught != onsets.begin() && span.down - std::prev(caught)->first < 0.6) --caught;
        const auto next = onsets.lower_bound(span.up - 0.15);
        if (caught == onsets.end() || span.up - span.down < shortest) continue;
        Fraction down = anchor_at(part, caught->second);
        if (lifted && (down < *lifted || caught->first - part.transcription.grid.time_at(lifted->to_double()) < 0.3))
            down = *lifted;
        const Fraction up = next == onsets.end() ? end : anchor_at(part, next->second);
        if (up - down < Fraction(2, 3)) continue;
        part.add(down, {.kind = Mark::Kind::pedal_down});
        part.add(up, {.kind = Mark::Kind::pedal_up});
        lifted = up;
    }
}

}  // namespace earscore
