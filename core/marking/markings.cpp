#include "marking/markings.h"

#include <iterator>
#include <map>

#include "marking/passes.h"
#include "model/changes.h"
#include "numeric/indices.h"
#include "tonality/harmonic_analysis.h"
#include "voicing/four_parts.h"
#include "voicing/voices.h"

namespace earscore {
namespace {

constexpr NoteFields marked_fields{NoteField::voice, NoteField::fermata, NoteField::marks};

enum class Reach : bool { onset, whole_note };

/// The bars that a note which leaves the field undecided reaches, and the silent ones between two such notes.
std::vector<bool> bars_that_leave(NoteField field, Reach reach, const Transcription& transcription,
                                  const std::vector<BarSpan>& spans, std::optional<Staff> staff) {
    std::vector<bool> open(spans.size());
    std::optional<int> reached;  // by the note before, if that was one of them
    for (const WrittenNote& note : transcription.notes) {
        if (staff && note.staff != *staff) continue;
        if (!note.undecided.has(field)) {
            reached.reset();
            continue;
        }
        const int first = bar_at(spans, note.rhythm.onset);
        const int last = reach == Reach::onset ? first : std::max(first, bar_at(spans, note.end().ceil() - 1));
        std::fill(open.begin() + std::min(first, reached.value_or(first)), open.begin() + last + 1, true);
        reached = last;
    }
    return open;
}

template <class Change>
std::vector<Change> in_order(std::vector<Change> changes) {
    std::ranges::stable_sort(changes, {}, &Change::time);
    return changes;
}

}  // namespace

bool lacks_markings(const Transcription& transcription) {
    return transcription.tempi.empty() || transcription.clefs.empty() || transcription.chords.empty() ||
           std::ranges::any_of(transcription.notes,
                               [](const WrittenNote& note) { return note.undecided.has_any(marked_fields); });
}

void decide_markings(Transcription& transcription) {
    const std::vector<BarSpan> spans = bars_of(transcription);
    const auto open_for = [&](NoteField field, Reach reach, bool has_none, std::optional<Staff> staff = {}) {
        return OpenBars{spans, has_none ? std::vector(spans.size(), true)
                                        : bars_that_leave(field, reach, transcription, spans, staff)};
    };
    std::map<int, bool> textures;  // by part
    const auto is_four_part = [&](int part) {
        if (!textures.contains(part)) textures[part] = is_in_four_parts(transcription, part);
        return textures[part];
    };
    const auto any = [](const OpenBars& bars) { return std::ranges::count(bars.open, true) > 0; };

    const bool is_first_time = transcription.tempi.empty();
    const bool is_played = std::ranges::all_of(
        transcription.notes, [](const WrittenNote& note) { return note.undecided.has(NoteField::marks); });
    std::vector<ClefChange> clefs;
    for (const Staff staff : staves_of(transcription.performance)) {
        std::vector<ClefChange> own = those_with(transcription.clefs, &ClefChange::staff, staff);
        if (const OpenBars bars = open_for(NoteField::voice, Reach::whole_note, own.empty(), staff); any(bars)) {
            decide_voices(transcription, spans, staff, is_four_part(staff.part));
            own = decide_clefs(transcription, bars, staff, own);
        }
        std::ranges::move(own, std::back_inserter(clefs));
    }
    transcription.clefs = in_order(std::move(clefs));

    if (const OpenBars bars = open_for(NoteField::marks, Reach::onset, false); any(bars)) {
        std::vector<DynamicMark> dynamics;
        for (int part = 0; part < count(transcription.performance.parts); ++part) {
            const std::vector<DynamicMark> own = those_with(transcription.dynamics, &DynamicMark::part, part);
            std::ranges::move(decide_dynamics(transcription, bars, part, own), std::back_inserter(dynamics));
        }
        transcription.dynamics = in_order(std::move(dynamics));
    }
    if (const OpenBars bars = open_for(NoteField::marks, Reach::onset, transcription.tempi.empty()); any(bars))
        transcription.tempi = decide_tempo_marks(transcription, bars);
    // A chord's symbol depends on the chord before, so a change shows one bar further than it is made.
    if (const OpenBars bars = open_for(NoteField::voice, Reach::onset, transcription.chords.empty()); any(bars))
        transcription.chords = decide_chords(transcription, spans, bars.open);
    if (any(open_for(NoteField::fermata, Reach::whole_note, false))) decide_fermatas(transcription, spans);
    if (is_first_time && is_played && transcription.spanners.empty())
        transcription.spanners = find_spanners(transcription, spans);
    if (is_first_time && transcription.repeats.empty()) transcription.repeats = find_repeats(transcription, spans);
    for (WrittenNote& note : transcription.notes) note.undecided.remove(marked_fields);
}

}  // namespace earscore
