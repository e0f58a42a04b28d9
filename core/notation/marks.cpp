#include "notation/marks.h"

#include <map>
#include <ranges>
#include <utility>

#include "model/changes.h"
#include "model/harmony.h"
#include "model/lyrics.h"
#include "model/names.h"
#include "model/spanners.h"
#include "numeric/indices.h"
#include "voicing/staff_chords.h"

namespace earscore {
namespace {

constexpr Seconds shortest_pedal = 0.4;  // dabs of the pedal are the player's own business
constexpr int longest_pedal = 32;        // beats: one that stays down for longer is stuck, and no advice to a player
constexpr Seconds pedal_lead = 0.02;     // by which the foot may go down before the notes that it catches
constexpr Seconds pedal_lag = 0.6;       // or after them
constexpr Seconds lift_lag = 0.15;
constexpr Seconds longest_pedal_change = 0.3;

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
    for (int note = 0; note < count(transcription.notes); ++note) {
        if (transcription.notes[note].staff.part == index && transcription.notes[note].rhythm.role == Role::principal)
            notes.push_back(note);
    }
    return notes;
}

void add_tempo_marks(const MarkedPart& part) {
    const Transcription& transcription = part.transcription;
    const std::vector<TempoMark> marks = by_bar(transcription.tempi, transcription.grid, part.spans);
    bool swung = false;
    for (int bar = 0; bar < count(marks); ++bar) {
        const BarSpan& span = part.spans[bar];
        const bool swings = swings_at(transcription, time_in(span, transcription.grid));
        const std::string feel = swings == std::exchange(swung, swings) ? "" : swings ? "Swing" : "Straight";
        if (bar == 0 || marks[bar].tempo != marks[bar - 1].tempo ||
            span.beat_length != part.spans[bar - 1].beat_length) {
            part.add(span.first_beat, {.kind = Mark::Kind::tempo, .text = feel, .number = marks[bar].tempo});
        } else if (!feel.empty()) {
            part.add(span.first_beat, {.kind = Mark::Kind::swing, .text = feel});
        }
    }
}

void add_dynamics(const MarkedPart& part) {
    const std::vector<DynamicMark> own = those_with(part.transcription.dynamics, &DynamicMark::part, part.index);
    if (own.empty()) return;
    const std::vector<DynamicMark> levels = by_bar(own, part.transcription.grid, part.spans);
    std::vector<std::optional<Fraction>> entries(part.spans.size());
    for (const int note : part.notes()) {
        const Fraction onset = part.transcription.notes[note].rhythm.onset;
        std::optional<Fraction>& entry = entries[bar_at(part.spans, onset)];
        entry = std::min(entry.value_or(onset), onset);
    }
    std::optional<Dynamic> marked;
    for (int bar = 0; bar < count(levels); ++bar) {
        if (!entries[bar] || std::exchange(marked, levels[bar].level) == levels[bar].level) continue;
        part.add(*entries[bar], {.kind = Mark::Kind::dynamic, .text = name_of(levels[bar].level)});
    }
}

void add_hairpins(const MarkedPart& part) {
    std::optional<Fraction> free_from;
    for (const auto& [kind, first, last] : placed_spanners(part.transcription)) {
        if (kind == Spanner::Kind::slur || first->staff.part != part.index || first->rhythm.onset < free_from) continue;
        free_from = last->rhythm.onset;
        part.add(first->rhythm.onset,
                 {.kind = kind == Spanner::Kind::crescendo ? Mark::Kind::crescendo : Mark::Kind::diminuendo});
        part.add(last->rhythm.onset, {.kind = Mark::Kind::hairpin_end});
    }
}

void add_chord_symbols(const MarkedPart& part) {
    const Transcription& transcription = part.transcription;
    std::string written;
    const BarSpan& opening = part.spans.front();
    for (auto beat = opening.first_beat + (part.part.bars.front().start / opening.beat_length).floor();
         beat < part.spans.back().end_beat(); ++beat) {
        const Seconds time = transcription.grid.time_at(static_cast<double>(beat) + 0.5);
        const std::string label = in_force(transcription.chords, time).label;
        const std::optional<Harmony> harmony =
            std::exchange(written, label) == label ? std::nullopt : parse_harmony(label);
        if (!harmony) continue;
        const int shift = transposition_in(key_at(transcription.keys, time), part.part.transposition).fifths;
        Mark symbol{.kind = Mark::Kind::chord_symbol,
                    .text = std::string(harmony->kind->musicxml),
                    .number = harmony->root - shift};
        if (harmony->bass) symbol.bass = *harmony->bass - shift;
        part.add(beat, symbol);
    }
}

void add_lyrics(const MarkedPart& part) {
    std::map<int, Syllable> sung;  // by note; two syllables on one are joined
    for (const Syllable& syllable : part.transcription.lyrics) {
        const std::optional<int> note = note_under(syllable, part.transcription, part.index);
        if (!note) continue;
        Syllable& own = sung[*note];
        own = {0, own.text + (own.text.empty() || own.goes_on ? "" : " ") + syllable.text, syllable.goes_on};
    }
    std::map<int, Event*> events;  // likewise
    for (Bar& bar : part.part.bars) {
        for (StaffBar& staff : bar.staves) {
            for (Event& event : staff.voices | std::views::join) {
                for (const NoteHead& head : event.heads) events.try_emplace(head.note, &event);
            }
        }
    }
    bool came_on = false;
    for (const auto& [note, syllable] : sung) {
        if (!events.contains(note)) continue;
        Event& event = *events[note];
        std::tie(event.lyric, event.lyric_goes_on, event.lyric_came_on) =
            std::tuple(syllable.text, syllable.goes_on, came_on);
        came_on = syllable.goes_on;
    }
}

void add_pedal_marks(const MarkedPart& part) {
    std::map<Seconds, Fraction> onsets;
    for (const int note : part.notes())
        onsets[part.transcription.performance.notes[note].onset] = part.transcription.notes[note].rhythm.onset;
    if (onsets.empty()) return;
    const Fraction end = part.spans.back().end_beat();
    std::optional<Fraction> lifted;
    for (const Pedal& span : pedal_of(part.transcription.performance, part.index)) {
        // The foot goes down just after the notes that it is meant for, and comes up with the next ones.
        auto caught = onsets.upper_bound(span.down + pedal_lead);
        if (caught != onsets.begin() && span.down - std::prev(caught)->first < pedal_lag) --caught;
        const auto next = onsets.lower_bound(span.up - lift_lag);
        if (caught == onsets.end() || span.up - span.down < shortest_pedal) continue;
        Fraction down = anchor_at(part, caught->second);
        if (lifted && (down < *lifted ||
                       caught->first - part.transcription.grid.time_at(lifted->to_double()) < longest_pedal_change))
            down = *lifted;
        const Fraction up = next == onsets.end() ? end : anchor_at(part, next->second);
        if (up - down < Fraction(2, 3) || up - down > longest_pedal) continue;
        part.add(down, {.kind = Mark::Kind::pedal_down});
        part.add(up, {.kind = Mark::Kind::pedal_up});
        lifted = up;
    }
}

}  // namespace earscore
