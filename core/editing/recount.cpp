#include "editing/recount.h"

#include <cmath>
#include <span>
#include <utility>

#include "earscore/error.h"
#include "editing/bar_lines.h"
#include "editing/tapping.h"
#include "metre/metre_votes.h"
#include "model/regrid.h"
#include "model/reopening.h"
#include "numeric/rounding.h"

namespace earscore {
namespace {

constexpr double same_level = 0.3;     // log ratio of two tempi
constexpr double mostly_tapped = 0.9;  // then a new tempo can only be meant to overrule the taps

/// The likeliest readings, but for the one that was chosen.
std::vector<Reading> others_than(const BeatGrid& grid, std::vector<Reading> readings) {
    const auto chosen = [&, tempo = grid.tempo()](const Reading& reading) {
        return reading.signature == grid.beats[grid.beats.size() / 2].signature &&
               std::abs(std::log(reading.tempo / tempo)) < same_level;
    };
    std::erase_if(readings, chosen);
    readings.resize(std::min<std::size_t>(readings.size(), 3));
    return readings;
}

void lock_hints(std::vector<Beat>& beats, int first, const Hints& hints) {
    beats[first].locked.signature |= hints.time_signature.has_value();
    beats[first].locked.tempo |= hints.tempo.has_value();
    const auto line = std::ranges::find(beats, true, &Beat::downbeat);
    if (hints.pickup && line != beats.end()) line->locked.bar_line = true;
}

std::optional<int> next_change(const std::vector<Beat>& beats, int first, const Hints& hints) {
    for (int beat = first + 1; beat < count(beats); ++beat) {
        const BeatLocks locked = beats[beat].locked;
        if (beats[beat].downbeat && ((hints.time_signature && locked.signature) || (hints.tempo && locked.tempo)))
            return beat;
    }
    return std::nullopt;
}

/// The newer of two corrections that contradict each other stands. Of a run of tapped bar lines in another metre, the
/// first does.
void unlock_what_is_overruled(std::span<Beat> beats, const Hints& hints, bool has_new_beats, bool opens_the_piece) {
    const auto tapped = std::ranges::count_if(beats, [](const Beat& beat) { return beat.locked.time; });
    const bool overrules_taps = has_new_beats && static_cast<double>(tapped) >= mostly_tapped * count(beats);
    if (opens_the_piece) beats.front().locked.signature = beats.front().locked.tempo = false;
    bool follows_one = false;
    bool is_first_line = opens_the_piece;
    for (Beat& beat : beats) {
        const bool was_tapped = beat.locked.time;
        beat.locked.time &= !overrules_taps;
        beat.locked.signature &= !hints.time_signature;
        beat.locked.tempo &= !has_new_beats;
        if (!beat.downbeat) continue;
        const bool is_another_metre = hints.time_signature && *hints.time_signature != beat.signature;
        const bool is_in_a_run = std::exchange(follows_one, beat.locked.bar_line) && was_tapped;
        if ((is_in_a_run && (is_another_metre || overrules_taps)) || (hints.pickup && is_first_line))
            beat.locked.bar_line = false;
        is_first_line = false;
    }
}

/// The beats that are heard in some bars, and in one more.
std::vector<Beat> track_within(const Transcription& transcription, BeatRange range, const Hints& hints,
                               const Models& models) {
    const BeatGrid& grid = transcription.grid;
    if (range.last) *range.last += grid.beat_at(*range.last).signature.beats();
    Performance part{.pedal = transcription.performance.pedal, .parts = transcription.performance.parts};
    for (int index = 0; index < count(transcription.notes); ++index) {
        const Fraction onset = transcription.notes[index].rhythm.onset;
        if (!range.holds(onset)) continue;
        part.notes.push_back(transcription.performance.notes[index]);
    }
    if (part.notes.empty()) return {};
    return MetreFinder(part, models, hints).finish().grid.beats;
}

/// The beats of a range: those that were heard, round those that are locked and the bar lines at its ends.
std::vector<Beat> merge(const std::vector<Beat>& heard, std::span<const Beat> own, BeatRange range,
                        const std::vector<Beat>& all) {
    std::vector<Beat> kept;
    for (const Beat& beat : own) {
        if (beat.locked != BeatLocks{} || (range.first && &beat == own.data())) kept.push_back(beat);
    }
    if (range.last) kept.push_back(all[*range.last]);
    const BeatGrid grid{heard};
    std::vector<Beat> merged;
    if (!range.first) {
        for (const Beat& beat : heard) {
            if (kept.empty() || grid.position_at(kept.front().time) - grid.position_at(beat.time) > 0.5)
                merged.push_back(beat);
        }
    }
    for (int i = 0; i < count(kept); ++i) {
        const bool is_last = i + 1 == count(kept);
        if (is_last && range.last) break;
        merged.push_back(kept[i]);
        const auto own_next = std::ranges::upper_bound(own, kept[i].time, {}, &Beat::time);
        if (!is_last && kept[i].locked.time && kept[i + 1].locked.time &&
            (own_next == own.end() || own_next->time == kept[i + 1].time))
            continue;
        const int end = is_last ? count(heard) : nearest(grid.position_at(kept[i + 1].time));
        for (int beat = nearest(grid.position_at(kept[i].time)) + 1; beat < end; ++beat)
            merged.push_back({grid.time_at(beat)});
    }
    if (merged.empty()) merged.push_back(own.front());
    return merged;
}

/// Where a bar begins among the first beats of a piece, up to `end`.
int first_bar_line(const BeatGrid& grid, int end, const Transcription& transcription, const Hints& hints,
                   const std::vector<Beat>& heard, const Models& models) {
    const Performance& performance = transcription.performance;
    if (hints.pickup) return nearest(grid.position_at(performance.notes.front().onset) + hints.pickup->to_double());
    const auto anchor = std::find_if(grid.beats.begin(), grid.beats.begin() + end, is_anchor);
    if (anchor != grid.beats.begin() + end && anchor->locked.bar_line)
        return static_cast<int>(anchor - grid.beats.begin());
    std::vector<Beat> barred = heard;
    if (barred.size() < 2) {
        const BeatGrid opening{{grid.beats.begin(), grid.beats.begin() + std::max(2, end)}};
        const Performance part =
            excerpt(performance, 0, std::max(opening.time_at(end), performance.notes.front().onset + 1));
        barred =
            place_even_bars(beat_times(opening), {{metre_votes(part, opening, NoteReading(part, opening, models))}},
                            *hints.time_signature)
                .beats;
    }
    const auto line = std::ranges::find(barred, true, &Beat::downbeat);
    return line == barred.end() ? 0 : nearest(grid.position_at(line->time));
}

}  // namespace

Counting count_whole(Transcription& transcription, const Hints& hints, const Models& models) {
    return adopt_count(transcription, MetreFinder(transcription.performance, models, hints).finish(), hints);
}

Counting adopt_count(Transcription& transcription, Metre metre, const Hints& hints) {
    lock_taps(metre.grid.beats, hints.taps);
    lock_hints(metre.grid.beats, 0, hints);
    transcription.other_readings = others_than(metre.grid, metre.readings);
    if (transcription.grid.beats.empty()) {
        transcription.grid = std::move(metre.grid);
    } else {
        replace_grid(transcription, std::move(metre.grid));
    }
    transcription.doubtful_beats = std::move(metre.doubtful_beats);
    check_size(transcription);
    for (WrittenNote& note : transcription.notes) {
        note.reopen(rhythm_fields);
        note.reopen({NoteField::marks});
    }
    return {std::move(metre.notes), hints.pickup, hints.taps.empty()};
}

Counting recount(Transcription& transcription, const Hints& given, BeatRange range, const Models& models) {
    std::vector<Beat> beats = transcription.grid.beats;
    const int first = range.begin();
    if (range.is_open_ended) range.last = next_change(beats, first, given);
    const int last = range.end(transcription.grid);
    const std::span<Beat> own(beats.begin() + first, beats.begin() + last);
    const TimeSignature former = usual_signature(beats, first, last);
    const TimeSignature signature = given.time_signature.value_or(former);
    const bool has_new_beats = given.tempo || signature.beat_length() != former.beat_length();
    const bool was_levelled = std::ranges::any_of(own, [](const Beat& beat) { return beat.locked.tempo; });
    Hints hints{.time_signature = signature, .tempo = given.tempo, .pickup = given.pickup};
    const BeatLocks carried = own.front().locked;
    unlock_what_is_overruled(own, given, has_new_beats, !range.first);

    const bool has_locks = std::ranges::any_of(own, [](const Beat& beat) { return beat.locked != BeatLocks{}; });
    const bool keeps_beats = !has_new_beats && (range.first || was_levelled);
    if (range.is_whole() && !has_locks && !keeps_beats) {
        if (!carried.signature) hints.time_signature = given.time_signature;
        return count_whole(transcription, hints, models);
    }

    const std::vector<Beat> heard =
        keeps_beats ? std::vector<Beat>() : track_within(transcription, range, hints, models);
    std::vector<Beat> merged = heard.size() < 2 ? std::vector(own.begin(), own.end()) : merge(heard, own, range, beats);
    const int end = first + count(merged);
    beats.erase(beats.begin() + first, beats.begin() + last);
    beats.insert(beats.begin() + first, merged.begin(), merged.end());
    if (beats.size() < 2) throw Error("so few notes cannot be counted that way");
    BeatGrid grid{std::move(beats)};
    lay_bars(grid.beats, first, end,
             range.first ? first : first_bar_line(grid, end, transcription, hints, heard, models), signature);
    grid.beats[first].locked.signature = carried.signature;
    grid.beats[first].locked.tempo = carried.tempo && keeps_beats;
    lock_hints(grid.beats, first, given);
    if (range.last) lock_hints(grid.beats, end, {.time_signature = given.time_signature, .tempo = given.tempo});
    replace_grid(transcription, std::move(grid));
    if (range.last) range.last = end;
    if (keeps_beats) {
        for (WrittenNote& note : transcription.notes) {
            if (range.holds(note.rhythm.onset)) note.reopen({NoteField::voice});
        }
    }
    return {.pickup = given.pickup};
}

}  // namespace earscore
