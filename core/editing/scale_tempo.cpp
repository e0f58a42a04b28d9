#include "editing/scale_tempo.h"

#include <functional>
#include <map>
#include <span>

#include "earscore/error.h"
#include "editing/bar_lines.h"
#include "editing/bar_ranges.h"
#include "model/regrid.h"
#include "numeric/quantile.h"

namespace earscore {
namespace {

constexpr double slowest_tempo = 10;
constexpr double fastest_tempo = 500;
constexpr double farthest_half_beat = 0.2;  // beats between the middle of one and the notes that are written there

/// Whole bars of one signature, with no anchor but at the first.
struct Run {
    int first = 0;
    int last = 0;
    bool is_tapped = false;
};

std::vector<Run> runs_of(const std::vector<Beat>& beats, int first, int last) {
    std::vector<Run> runs;
    for (int start = first, end = first; start < last; start = end) {
        do {
            ++end;
        } while (end < last && !beats[end].downbeat);
        // The last tap of a stretch may be on the next bar line.
        const bool is_tapped = std::any_of(beats.begin() + std::min(start + 1, end - 1), beats.begin() + end,
                                           [](const Beat& beat) { return beat.locked.time; });
        const bool follows_pickup = !runs.empty() && start == runs.back().last && runs.back().first == 0 &&
                                    !beats.front().downbeat &&
                                    std::none_of(beats.begin(), beats.begin() + start, std::mem_fn(&Beat::downbeat));
        if (runs.empty() || runs.back().is_tapped != is_tapped ||
            beats[start].signature != beats[start - 1].signature ||
            (is_anchor(beats[start]) && !is_tapped && !follows_pickup))
            runs.push_back({start, end, is_tapped});
        runs.back().last = end;
    }
    return runs;
}

/// When the notes that are written halfway through a beat were played.
std::map<std::int64_t, Seconds> half_beats(const Transcription& transcription) {
    std::map<std::int64_t, std::vector<Seconds>> onsets;
    for (int index = 0; index < count(transcription.notes); ++index) {
        const NoteRhythm& rhythm = transcription.notes[index].rhythm;
        const Seconds time = transcription.performance.notes[index].onset;
        if (rhythm.role == Role::principal && rhythm.onset.denominator() == 2 &&
            std::abs(transcription.grid.position_at(time) - rhythm.onset.to_double()) < farthest_half_beat)
            onsets[rhythm.onset.floor()].push_back(time);
    }
    std::map<std::int64_t, Seconds> middles;
    for (const auto& [beat, times] : onsets) middles[beat] = median(times);
    return middles;
}

}  // namespace

void make_edit(Transcription& transcription, const ScaleTempo& edit) {
    const BeatRange range = beats_of(transcription, edit.bars);
    const std::vector<Beat>& old = transcription.grid.beats;
    const int first = range.begin();
    const int last = range.end(transcription.grid);
    const bool halves = edit.direction == ScaleTempo::Direction::halve;
    const double tempo = 60 / (transcription.grid.time_at(last) - transcription.grid.time_at(first)) * (last - first);
    if (halves ? tempo < 2 * slowest_tempo : 2 * tempo > fastest_tempo)
        throw Error("the tempo must be from 10 to 500 beats a minute");

    const std::vector<Run> runs = runs_of(old, first, last);
    const bool spares_taps = !std::ranges::all_of(runs, &Run::is_tapped);
    const std::map<std::int64_t, Seconds> middles =
        halves ? std::map<std::int64_t, Seconds>() : half_beats(transcription);
    std::vector<Beat> beats(old.begin(), old.begin() + first);
    for (const Run& run : runs) {
        const int start = count(beats);
        if (run.is_tapped && spares_taps) {
            beats.insert(beats.end(), old.begin() + run.first, old.begin() + run.last);
            continue;
        }
        const auto line = static_cast<int>(
            std::find_if(old.begin() + run.first, old.begin() + run.last, std::mem_fn(&Beat::downbeat)) - old.begin());
        int origin = start;
        for (int beat = run.first; beat < run.last; ++beat) {
            if (beat <= line) origin = count(beats);
            if (!halves || (beat - line) % 2 == 0) beats.push_back(old[beat]);
            if (!halves)
                beats.push_back({middles.contains(beat) ? middles.at(beat) : transcription.grid.time_at(beat + 0.5)});
        }
        if (count(beats) == start) continue;
        if (line == run.last) origin = count(beats);
        beats[start].locked.signature |= old[run.first].locked.signature;
        beats[start].locked.tempo = true;
        const int end = count(beats);
        if (run.last < count(old)) beats.push_back(old[run.last]);  // for the bar line that the run ends at
        lay_bars(beats, start, end, origin, old[run.first].signature);
        beats.resize(end);
    }
    beats.insert(beats.end(), old.begin() + last, old.end());
    if (beats.size() < 2) throw Error("there are too few beats to halve");
    replace_grid(transcription, {std::move(beats)});
}

}  // namespace earscore
