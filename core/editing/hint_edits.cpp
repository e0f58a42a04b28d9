#include "editing/hint_edits.h"

#include <utility>

#include "earscore/settings.h"
#include "editing/recount.h"
#include "editing/tapping.h"
#include "model/linking.h"
#include "model/reopening.h"
#include "model/transposing.h"
#include "numeric/rounding.h"
#include "tonality/keys.h"

namespace earscore {
namespace {

/// Names a recording's notes by another A.
void name_by(double reference_pitch, Transcription& transcription) {
    if (!transcription.tuning) return;
    const double offset =
        1200 * std::log2(std::exchange(transcription.reference_pitch, reference_pitch) / reference_pitch);
    const int semitones = nearest((*transcription.tuning + offset) / 100);
    const double cents = offset - 100 * semitones;
    *transcription.tuning += cents;
    for (Bend& bend : transcription.bends) bend.cents = std::clamp(bend.cents + cents, -200.0, 200.0);
    if (semitones == 0) return;
    transpose(transcription, plainest_interval(transcription, semitones));
    std::vector<float>& sounding = transcription.frames.sounding;
    for (auto row = sounding.begin(); sounding.end() - row >= piano_keys; row += piano_keys) {
        const auto end = row + piano_keys;
        semitones > 0 ? std::fill(row, std::shift_right(row, end, semitones), 0)
                      : std::fill(std::shift_left(row, end, -semitones), end, 0);
    }
}

void write_for(int program, Transcription& transcription) {
    Performance& performance = transcription.performance;
    performance.parts = {{.program = program}};
    performance.pedal = joined_pedal(performance.pedal);
    for (Note& note : performance.notes) note.part = 0;
    for (Bend& bend : transcription.bends) bend.part = 0;
    transcription.clefs.clear();
    transcription.dynamics.clear();
    link_notes(transcription);
    for (WrittenNote& note : transcription.notes) {
        note.reopen(rhythm_fields);
        note.reopen({NoteField::hand, NoteField::marks});
    }
}

/// An open-ended range ends at the first later change that is `the_users`, given the one before it.
template <class Change>
TimeSpan span_among(const std::vector<Change>& changes, BeatRange range, const BeatGrid& grid,
                    const auto& is_the_users) {
    TimeSpan span = range.span(grid);
    for (int next = 1; range.is_open_ended && next < count(changes); ++next) {
        if (changes[next].time > span.from + key_change_slack && is_the_users(changes[next], changes[next - 1]))
            return {span.from, changes[next].time};
    }
    return span;
}

/// Gives the range the keys that `keys` has there.
void set_keys(Transcription& transcription, BeatRange range, const std::vector<KeyChange>& keys) {
    const std::vector<KeyChange> before = transcription.keys;
    const TimeSpan span = span_among(before, range, transcription.grid,
                                     [](const KeyChange& change, const KeyChange&) { return change.locked; });
    for (int i = 0; i < count(keys); ++i) {
        const TimeSpan own{i == 0 ? span.from : std::max(span.from, keys[i].time),
                           i + 1 == count(keys) ? span.to : std::min(span.to, keys[i + 1].time)};
        if (own.from < own.to)
            set_within(transcription.keys, own,
                       [&](KeyChange& change) { change = {change.time, keys[i].key, keys[i].locked}; });
    }
    for (int index = 0; index < count(transcription.notes); ++index) {
        const Seconds time = transcription.performance.notes[index].onset;
        if (before.empty() || key_at(before, time) != key_at(transcription.keys, time))
            transcription.notes[index].reopen({NoteField::spelling, NoteField::voice});
    }
}

template <class Value>
void set_standing(Transcription& transcription, BeatRange range, std::optional<Value> StandingHints::* hint,
                  const std::optional<Value>& value) {
    const TimeSpan span = span_among(transcription.hints, range, transcription.grid,
                                     [&](const StandingHints& change, const StandingHints& before) {
                                         return change.*hint && change.*hint != before.*hint;
                                     });
    set_within(transcription.hints, span, [&](StandingHints& hints) { hints.*hint = value; });
    if (transcription.hints == std::vector{StandingHints{}}) transcription.hints.clear();
    const BeatGrid& grid = transcription.grid;
    for (WrittenNote& note : transcription.notes) {
        const auto holds = [&](Fraction position) {
            return grid.beats.empty() || span.holds(grid.time_at(static_cast<double>(position.floor())));
        };
        if (!holds(note.rhythm.onset)) continue;
        // A note that is held for more than a bar beyond the range stays as it is.
        const int bar = grid.beats.empty() ? 0 : grid.beat_at(note.end().to_double()).signature.beats();
        if (!holds(std::max(note.rhythm.onset, note.end() - 1 - bar))) continue;
        note.reopen(rhythm_fields);
        if constexpr (std::is_same_v<Value, int>) note.reopen({NoteField::hand});  // the split
    }
}

}  // namespace

Counting apply_hints(Transcription& transcription, const Hints& hints, const Models& models) {
    check_hints(hints);
    check_taps(hints.taps);
    const BeatRange range = beats_of(transcription, hints.bars);
    if (hints.reference_pitch) name_by(*hints.reference_pitch, transcription);
    if (hints.instrument) write_for(*hints.instrument, transcription);
    if (hints.key) set_keys(transcription, range, {{0, *hints.key, true}});
    if (hints.split) set_standing(transcription, range, &StandingHints::split, hints.split);
    if (hints.shortest) set_standing(transcription, range, &StandingHints::shortest, hints.shortest);
    if (hints.tuplets) set_standing(transcription, range, &StandingHints::tuplets, hints.tuplets);
    if (hints.swing) set_standing(transcription, range, &StandingHints::swing, hints.swing);
    if (!hints.moves_beats()) return {};
    if (transcription.grid.beats.empty()) return count_whole(transcription, hints, models);
    Counting counting;
    if (hints.time_signature || hints.tempo || hints.pickup) counting = recount(transcription, hints, range, models);
    if (hints.taps.empty()) return counting;
    count_by_taps(transcription, hints, models);
    return {.pickup = hints.pickup};
}

void forget_hint(Transcription& transcription, const ForgetHint& edit, const Models& models) {
    const BeatRange range = beats_of(transcription, edit.bars);
    const Performance& performance = transcription.performance;
    switch (edit.hint) {
        using enum ForgetHint::Kind;
        case key:
            return set_keys(
                transcription, range,
                decide_keys(performance, transcription.grid, NoteReading(performance, transcription.grid, models)));
        case shortest: return set_standing(transcription, range, &StandingHints::shortest, {});
        case tuplets: return set_standing(transcription, range, &StandingHints::tuplets, {});
        case split: return set_standing(transcription, range, &StandingHints::split, {});
        case swing: return set_standing(transcription, range, &StandingHints::swing, {});
    }
}

}  // namespace earscore
