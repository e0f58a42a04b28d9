#include "editing/bar_lines.h"

#include <map>
#include <span>
#include <utility>

#include "earscore/error.h"
#include "editing/bar_ranges.h"

namespace earscore {
namespace {

bool can_hold(TimeSignature signature, int beats) {
    return signature.with_beats(beats).is_valid() && signature.with_beats(beats).beats() == beats;
}

/// Gives the last bar of even ones the signature of the length that it has before a bar line at `end`.
void close_bars(std::vector<Beat>& beats, int first, int end) {
    int start = end - 1;
    while (start >= first && !beats[start].downbeat) --start;
    if (start < first) return;
    const TimeSignature signature = beats[start].signature;
    if (end - start == 1 && signature.beats() > 1 && start - signature.beats() >= first &&
        can_hold(signature, signature.beats() + 1)) {
        beats[start].downbeat = false;
        start -= signature.beats();
    }
    if (!can_hold(signature, end - start)) return;
    for (int beat = start; beat < end; ++beat) beats[beat].signature = signature.with_beats(end - start);
}

struct Stretch {
    int first = 0;
    TimeSignature signature;
};

/// What is drawn again before a bar line that moves: the bar before it, and with a short one the bar that it was cut
/// from.
Stretch stretch_before(const std::vector<BarSpan>& bars, int moved, int step, const std::vector<Beat>& beats) {
    constexpr int witnesses = 4;  // bars
    std::vector<TimeSignature> near(2, bars[moved].signature);
    for (int bar = moved - 1; bar >= std::max(0, moved - witnesses) && bars[bar].end_beat() > 0; --bar)
        near.push_back(bars[bar].signature);
    const TimeSignature usual =
        std::ranges::max(near, {}, [&](TimeSignature one) { return std::ranges::count(near, one); });
    const auto is_fixed = [&](int bar) { return bars[bar].first_beat <= 0 || is_anchor(beats[bars[bar].first_beat]); };
    int bar = moved - 1;
    if (bars[bar].beats < usual.beats() && !is_fixed(bar)) --bar;
    while (bars[bar].first_beat >= bars[moved].first_beat + step) {
        if (is_fixed(bar)) throw Error("the bar before would have no beats left");
        --bar;
    }
    return {bars[bar].first_beat, usual};
}

}  // namespace

TimeSignature usual_signature(const std::vector<Beat>& beats, int first, int last) {
    first = std::clamp(first, 0, count(beats) - 1);
    std::map<std::pair<int, int>, int> votes;
    TimeSignature usual = beats[first].signature;
    for (int beat = first; beat < std::min(last, count(beats)) && (beat == first || !beats[beat].locked.signature);
         ++beat) {
        const TimeSignature signature = beats[beat].signature;
        if (++votes[{signature.numerator, signature.denominator}] > votes[{usual.numerator, usual.denominator}])
            usual = signature;
    }
    return usual;
}

void lay_bars(std::vector<Beat>& beats, int first, int last, int origin, TimeSignature signature) {
    first = std::max(first, 0);
    last = std::min(last, count(beats));
    for (int beat = first; beat < last; ++beat) {
        if (beat > first && is_anchor(beats[beat])) {
            close_bars(beats, first, beat);
            origin = first = beat;
            if (beats[beat].locked.signature) signature = beats[beat].signature;
        }
        beats[beat].signature = signature;
        beats[beat].downbeat = modulo(beat - origin, signature.beats()) == 0;
    }
    if (last < count(beats)) close_bars(beats, first, last);
}

void make_edit(Transcription& transcription, const MoveBarLines& edit) {
    constexpr int farthest = 32;
    if (std::abs(edit.beats) > farthest) throw Error("bar lines can move by at most 32 beats");
    const BarSpan named = numbered_bar(transcription, edit.bar);
    const int from = edit.bar == 0 ? named.end_beat() : named.first_beat;
    const bool moves_all = edit.bar <= 1 || from <= 0;
    BeatGrid& grid = transcription.grid;
    std::vector<Beat>& beats = grid.beats;
    // Bar lines are read from the downbeats, so the grid must have one wherever they go.
    extend_grid(grid, std::max(from + std::max(0, edit.beats), moves_all ? named.beats : 0));
    int until = std::max(from, 0) + 1;
    while (until < count(beats) && !is_anchor(beats[until])) ++until;
    if (from + edit.beats >= until) throw Error("the next bar line is one that you have set");
    const std::vector<BarSpan> bars =
        bars_between(grid, std::min(0, from) - 2 * farthest, until + (until == count(beats) ? farthest : 0));
    const int moved = bar_at(bars, from);
    const Stretch before = moves_all ? Stretch{} : stretch_before(bars, moved, edit.beats, beats);

    const BeatLocks locks =
        from > 0 ? std::exchange(beats[from].locked, {.time = beats[from].locked.time}) : BeatLocks{};
    beats.front().locked.bar_line &= !moves_all;
    int last_start = from + edit.beats;
    for (const BarSpan& bar : std::span(bars).subspan(moves_all ? 0 : moved)) {
        const int start = bar.first_beat + edit.beats;
        if (start < until) last_start = start;
        for (int beat = std::max(start, 0); beat < std::min(start + bar.beats, until); ++beat) {
            beats[beat].downbeat = beat == start;
            beats[beat].signature =
                bar.signature.beats() == bar.beats ? bar.signature : grid.beat_at(bar.first_beat).signature;
        }
    }
    if (until < count(beats)) lay_bars(beats, last_start, until, last_start, grid.beat_at(last_start).signature);
    if (!moves_all) lay_bars(beats, before.first, from + edit.beats, before.first, before.signature);
    const auto line = std::ranges::find(beats.begin() + (moves_all ? 0 : from + edit.beats), beats.begin() + until,
                                        true, &Beat::downbeat);
    if (line != beats.begin() + until)
        line->locked = {line->locked.time, true, locks.signature || line->locked.signature,
                        locks.tempo || line->locked.tempo};
    for (WrittenNote& note : transcription.notes) {
        if ((moves_all || note.rhythm.onset >= before.first) && (note.rhythm.onset < until || until == count(beats)))
            note.reopen({NoteField::voice});
    }
}

}  // namespace earscore
