#include "editing/tapping.h"

#include <ranges>
#include <span>

#include "earscore/error.h"
#include "editing/bar_lines.h"
#include "editing/bar_ranges.h"
#include "metre/metre_finder.h"
#include "model/regrid.h"
#include "numeric/rounding.h"

namespace earscore {
namespace {

constexpr Seconds tap_reach = 0.02;  // within which a beat is a tap's
constexpr int context_beats = 8;     // on each side of the taps, that the networks hear

std::span<Beat> beats_under(const std::vector<Tap>& taps, std::vector<Beat>& beats) {
    return {std::ranges::lower_bound(beats, taps.front().time - tap_reach, {}, &Beat::time),
            std::ranges::upper_bound(beats, taps.back().time + tap_reach, {}, &Beat::time)};
}

/// What the user had set at the beats that were replaced goes to the nearest new ones, from `first` up to `end`. Tapped
/// downbeats overrule bar lines.
void keep_locks(std::span<const Beat> replaced, std::vector<Beat>& beats, int first, int end) {
    const std::span<Beat> tapped(beats.begin() + first, beats.begin() + end);
    const bool has_lines = std::ranges::any_of(tapped, is_anchor);
    for (const Beat& beat : replaced) {
        if (!is_anchor(beat) && !beat.locked.tempo) continue;
        Beat& heir =
            *std::ranges::min_element(tapped, {}, [&](const Beat& one) { return std::abs(one.time - beat.time); });
        heir.locked.tempo |= beat.locked.tempo;
        if (has_lines && !heir.locked.bar_line && &heir != beats.data()) continue;
        heir.locked.bar_line |= beat.locked.bar_line && !has_lines;
        if (beat.locked.signature && !has_lines) heir.signature = beat.signature;
        heir.locked.signature |= beat.locked.signature;
    }
}

}  // namespace

void check_taps(const std::vector<Tap>& taps) {
    if (taps.size() == 1) throw Error("one tap is not enough: give at least two");
    for (Seconds before = -1; const Tap& tap : taps) {
        if (!(tap.time >= 0 && tap.time > before && tap.time <= longest_input))
            throw Error("the taps' times must rise from 0");
        before = tap.time;
    }
}

void lock_taps(std::vector<Beat>& beats, const std::vector<Tap>& taps) {
    if (taps.empty()) return;
    const std::span<Beat> tapped = beats_under(taps, beats);
    const bool are_downbeats = tapped.size() > taps.size();
    for (Beat& beat : tapped) {
        const auto tap = std::ranges::lower_bound(taps, beat.time - tap_reach, {}, &Tap::time);
        beat.locked.time = true;
        beat.locked.bar_line =
            beat.downbeat && tap != taps.end() && tap->time < beat.time + tap_reach && (tap->downbeat || are_downbeats);
    }
}

void count_by_taps(Transcription& transcription, const Hints& given, const Models& models) {
    BeatGrid old = transcription.grid;
    const std::vector<Tap>& taps = given.taps;
    const double from = old.position_at(taps.front().time);
    const double to = old.position_at(taps.back().time);
    if (std::max(-from, to) > most_bars) throw Error("the taps lie far outside the piece");
    // Where the taps are the most of the piece, or tell a bar's length, the metre is found from them too.
    const auto downbeats = std::ranges::count(taps, true, &Tap::downbeat);
    const bool is_set = std::ranges::any_of(old.beats, [](const Beat& beat) { return beat.locked.signature; });
    const bool tells_bars =
        (2 * (to - from) > count(old.beats) && !is_set) || (downbeats >= 2 && downbeats < count(taps));
    const TimeSignature signature =
        given.time_signature.value_or(usual_signature(old.beats, nearest(from) - 1, nearest(to) + context_beats));
    Hints hints{.time_signature = tells_bars ? given.time_signature : signature, .tempo = given.tempo, .taps = taps};
    Performance near =
        excerpt(transcription.performance, old.time_at(from - context_beats), old.time_at(to + context_beats));
    if (near.notes.empty()) throw Error("no notes are played near the taps");
    std::vector<Beat> heard = MetreFinder(near, models, hints).finish().grid.beats;
    lock_taps(heard, taps);
    const std::span<const Beat> tapped = beats_under(taps, heard);
    if (tapped.size() < 2) throw Error("the taps are too near each other to be beats");

    extend_grid(old, nearest(to));
    const int replaced = std::max(0, nearest(from));
    const int after = std::max(0, nearest(to) + 1);
    std::vector<Beat> beats(old.beats.begin(), old.beats.begin() + replaced);
    beats.insert(beats.end(), tapped.begin(), tapped.end());
    const int end = count(beats);
    beats.insert(beats.end(), old.beats.begin() + after, old.beats.end());
    keep_locks(std::span(old.beats).subspan(replaced, after - replaced), beats, replaced, end);

    int first = replaced;  // the bar lines round the taps
    while (first > 0 && !old.beats[first].downbeat) --first;
    int last = end;
    while (last < count(beats) && !beats[last].downbeat) ++last;
    const int origin = bars_between(old, first, first + 1).front().first_beat;
    const auto is_line = [&](int beat) { return beats[beat].locked.bar_line || (tells_bars && beats[beat].downbeat); };
    std::vector<int> lines;
    std::ranges::copy_if(std::views::iota(replaced, end), std::back_inserter(lines), is_line);
    if (tells_bars && !lines.empty()) {
        lay_bars(beats, first, lines.front(), first == 0 ? lines.front() : origin,
                 first == 0 ? beats[lines.front()].signature : signature);
        lay_bars(beats, lines.back(), last, lines.back(), beats[lines[std::max(0, count(lines) - 2)]].signature);
    } else {
        lay_bars(beats, first, last, first == 0 && !lines.empty() ? lines.front() : origin, signature);
    }
    transcription.grid = std::move(old);  // so that beats which only lead on to the taps count as unchanged
    replace_grid(transcription, {std::move(beats)});
}

}  // namespace earscore
