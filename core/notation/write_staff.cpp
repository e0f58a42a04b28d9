#include <array>
#include <ranges>
#include <utility>

#include "model/changes.h"
#include "model/spanners.h"
#include "notation/staff.h"
#include "voicing/voices.h"

namespace earscore {
namespace {

/// Of two that overlap, the later one is left out.
void add_slurs(const Transcription& transcription, Staff staff, std::vector<StaffChord>& chords) {
    std::vector<StaffChord*> chord_of;  // by note
    std::optional<Fraction> free_from;
    for (const auto& [kind, first, last] : placed_spanners(transcription)) {
        if (kind != Spanner::Kind::slur || first->staff != staff || first->rhythm.onset < free_from) continue;
        if (chord_of.empty()) {
            chord_of.resize(transcription.notes.size());
            for (StaffChord& chord : chords) {
                for (const NoteHead& head : chord.heads) chord_of[head.note] = &chord;
            }
        }
        StaffChord* from = chord_of[first - transcription.notes.data()];
        StaffChord* to = chord_of[last - transcription.notes.data()];
        if (!from || !to) continue;
        from->articulation.slur_begins = to->articulation.slur_ends = true;
        free_from = last->end();
    }
}

/// The first voice's stems go up only where another voice sounds with them in the bar.
void add_stems(Voice& events, int voice, const std::vector<const StaffChord*>& chords, const BarSpan& bar) {
    for (Event& event : events) {
        const auto sounds_with = [&](const StaffChord* other) {
            return other->voice != 0 && other->onset < bar.start + event.onset + event.duration &&
                   other->end > bar.start + event.onset;
        };
        if (!event.heads.empty() && (voice > 0 || std::ranges::any_of(chords, sounds_with)))
            event.stem = voice % 2 == 0 ? Stem::up : Stem::down;
    }
}

/// Whether some voice has a note at every moment of a rest.
bool sounds_throughout(const StaffBar& bar, const Event& rest) {
    for (Fraction now = rest.onset; now < rest.onset + rest.duration;) {
        auto events = bar.voices | std::views::join;
        const auto note = std::ranges::find_if(events, [&](const Event& event) {
            return !event.heads.empty() && event.onset <= now && now < event.onset + event.duration;
        });
        if (note == events.end()) return false;
        now = note->onset + note->duration;
    }
    return true;
}

/// Among several voices, a rest is shown where it shares a beat with one of its voice's notes. The first voice also
/// shows those that no other voice takes over from.
void hide_rests(StaffBar& bar, Fraction beat_length) {
    if (bar.voices.size() < 2) return;
    for (int index = 0; index < count(bar.voices); ++index) {
        Voice& voice = bar.voices[index];
        for (int i = 0; i < count(voice); ++i) {
            Event& rest = voice[i];
            if (!rest.heads.empty() || rest.tuplet) continue;
            const Fraction end = rest.onset + rest.duration;
            const bool leads_to_note =
                i + 1 < count(voice) && !voice[i + 1].heads.empty() && !(end / beat_length).is_whole();
            const auto is_struck_then = [&](const Event& event) {
                return event.onset == rest.onset && !event.heads.empty();
            };
            const bool is_covered =
                std::ranges::any_of(bar.voices | std::views::join, is_struck_then) || (i > 0 && voice[i - 1].hidden);
            rest.hidden = index == 0 ? rest.value == 0 || (is_covered && !leads_to_note && sounds_throughout(bar, rest))
                                     : !leads_to_note;
        }
    }
}

/// Once a figure's tuplets have been shown for a bar, engravers leave their numbers out.
void thin_tuplet_numbers(ScorePart& part, int staff) {
    std::array<std::optional<std::pair<int, Fraction>>, voices_a_staff> pattern;
    for (Bar& bar : part.bars) {
        auto& voices = bar.staves[staff].voices;
        for (int index = 0; index < voices_a_staff; ++index) {
            const auto before = std::exchange(pattern.at(index), std::nullopt);
            if (index >= count(voices) || voices[index].empty() || !voices[index].front().tuplet) continue;
            Voice& voice = voices[index];
            const std::pair figure(voice.front().tuplet->actual, voice.front().duration);
            const auto is_alike = [&](const Event& event) {
                return event.tuplet && !event.beams.empty() &&
                       std::pair(event.tuplet->actual, event.duration) == figure;
            };
            if (!std::ranges::all_of(voice, is_alike)) continue;
            pattern.at(index) = figure;
            for (Event& event : voice) event.tuplet->numbered = before != figure;
        }
    }
}

}  // namespace

void write_staff(const Transcription& transcription, const std::vector<BarSpan>& spans, Staff staff, ScorePart& part) {
    std::vector<StaffChord> chords = gather_chords(transcription, spans, staff);
    clear_overlaps(chords);
    add_slurs(transcription, staff, chords);
    const auto sounding = chords_by_bar(chords, spans);
    const auto clefs = by_bar(those_with(transcription.clefs, &ClefChange::staff, staff), transcription.grid, spans);
    for (int bar = 0; bar < count(spans); ++bar) {
        StaffBar& written = part.bars[bar].staves.emplace_back(StaffBar{clefs[bar].clef, clefs[bar].octave_shift});
        std::array<std::vector<const StaffChord*>, voices_a_staff> voices;
        for (const StaffChord* chord : sounding[bar]) voices.at(chord->voice).push_back(chord);
        for (int voice = 0; voice < voices_a_staff; ++voice) {
            if (voice > 0 && voices.at(voice).empty()) continue;
            written.voices.resize(voice);
            Voice& events =
                written.voices.emplace_back(write_voice(voices.at(voice), spans[bar], part.bars[bar].start));
            add_stems(events, voice, sounding[bar], spans[bar]);
            add_beams(events, spans[bar]);
        }
        hide_rests(written, spans[bar].beat_length);
    }
    thin_tuplet_numbers(part, static_cast<int>(staff.hand));
    add_accidentals(part, static_cast<int>(staff.hand));
}

}  // namespace earscore
