#include <array>
#include <utility>

#include "model/instruments.h"
#include "notation/fermatas.h"
#include "notation/marks.h"
#include "notation/staff.h"
#include "numeric/indices.h"
#include "numeric/quantile.h"

namespace earscore {
namespace {

/// Where in the first bar the score begins: at its first note, or at that note's beat if tuplets begin there.
Fraction pickup_start(const Transcription& transcription, const std::vector<BarSpan>& spans) {
    if (first_bar_number(transcription, spans) != 0) return 0;
    const Fraction first = first_onset(transcription);
    const auto is_in_tuplet = [&](Fraction point) {
        return point.floor() == first.floor() && !is_plain(quarters_at(spans, point));
    };
    const bool tuplets = std::ranges::any_of(transcription.rhythms, [&](const NoteRhythm& rhythm) {
        return is_in_tuplet(rhythm.onset) || is_in_tuplet(rhythm.onset + rhythm.value);
    });
    return quarters_at(spans, tuplets ? first.floor() : first);
}

/// The second voice shows a rest only where it shares a beat with one of its notes; the first hides one that
/// would stand alone above the second.
void hide_rests(StaffBar& bar, Fraction beat_length) {
    if (bar.voices.size() < 2) return;
    for (int index = 0; index < 2; ++index) {
        Voice& voice = bar.voices[index];
        for (int i = 0; i < count(voice); ++i) {
            Event& rest = voice[i];
            if (!rest.heads.empty() || rest.tuplet) continue;
            const Fraction end = rest.onset + rest.duration;
            const bool leads_to_note =
                i + 1 < count(voice) && !voice[i + 1].heads.empty() && !(end / beat_length).is_whole();
            rest.hidden = index == 0 ? rest.value == 0 : !leads_to_note;
        }
    }
}

/// Once a figure's tuplets have been shown for a bar, engravers leave their numbers out.
void thin_tuplet_numbers(ScorePart& part, int staff) {
    std::array<std::optional<std::pair<int, Fraction>>, 2> pattern;
    for (Bar& bar : part.bars) {
        auto& voices = bar.staves[staff].voices;
        for (int index = 0; index < 2; ++index) {
            const auto before = std::exchange(pattern.at(index), std::nullopt);
            if (index >= count(voices) || !voices[index].front().tuplet) continue;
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

void write_staff(const Transcription& transcription, const std::vector<BarSpan>& spans,
                 const std::vector<Pause>& pauses, int part_index, int staff, ScorePart& part) {
    std::vector<StaffChord> chords =
        gather_chords(transcription, spans, part_index, staff == 0 ? Hand::right : Hand::left);
    separate_voices(chords, spans);
    add_fermatas(chords, pauses);
    std::vector<std::array<std::vector<const StaffChord*>, 2>> by_bar(spans.size());
    for (const StaffChord& chord : chords) {
        auto bar = std::ranges::upper_bound(spans, chord.onset, {}, &BarSpan::start) - spans.begin() - 1;
        for (; bar < count(spans) && spans[bar].start < chord.end; ++bar) by_bar[bar].at(chord.voice).push_back(&chord);
    }
    for (int bar = 0; bar < count(spans); ++bar) {
        StaffBar& written = part.bars[bar].staves.emplace_back();
        for (const auto& voice : by_bar[bar]) {
            if (voice.empty() && !written.voices.empty()) continue;
            add_beams(written.voices.emplace_back(write_voice(voice, spans[bar], part.bars[bar].start)), spans[bar]);
        }
        hide_rests(written, spans[bar].beat_length);
    }
    thin_tuplet_numbers(part, staff);
    add_clefs(part, staff);
    add_accidentals(part, staff);
}

ScorePart write_part(const Transcription& transcription, const std::vector<BarSpan>& spans,
                     const std::vector<Pause>& pauses, int index) {
    const Part& player = transcription.performance.parts[index];
    const InstrumentStyle style = style_of(player.program);
    ScorePart part{player.name.empty() ? std::string(style.name) : player.name, player.program, style.transposition};
    int number = first_bar_number(transcription, spans);
    for (const BarSpan& span : spans) {
        Key key = key_at(transcription.keys, transcription.grid.time_at(span.first_beat + 0.5));
        const int fifths = transposition_in(key, style.transposition).fifths;
        key.fifths -= fifths;
        part.bars.push_back({.number = number++,
                             .signature = span.signature,
                             .key = key,
                             .enharmonic = fifths != style.transposition.fifths});
    }
    part.bars.front().start = pickup_start(transcription, spans);
    for (int staff = 0; staff < style.staves; ++staff) write_staff(transcription, spans, pauses, index, staff, part);
    return part;
}

/// The simple ratio that is nearest to how the written eighths were played; that of triplets, if they were not swung.
Fraction swing_ratio(const Transcription& transcription) {
    std::vector<double> phases;
    for (int index = 0; index < count(transcription.rhythms); ++index) {
        const NoteRhythm& rhythm = transcription.rhythms[index];
        if (rhythm.role != Role::principal || rhythm.onset.denominator() != 2) continue;
        const double position = transcription.grid.position_at(transcription.performance.notes[index].onset);
        phases.push_back(position - static_cast<double>(rhythm.onset.floor()));
    }
    const double phase = phases.empty() ? 0 : median(phases);
    return phase < 0.55 ? 2 : phase < 0.633 ? Fraction(3, 2) : phase < 0.708 ? 2 : 3;
}

}  // namespace

Score notate(const Transcription& transcription, const NotationOptions& options) {
    const std::vector<BarSpan> spans = bars_of(transcription);
    const std::vector<Pause> pauses = find_pauses(transcription, spans);
    Score score{.title = transcription.title};
    if (transcription.swing) score.swing = swing_ratio(transcription);
    for (int index = 0; index < count(transcription.performance.parts); ++index) {
        const MarkedPart part{transcription, spans, index,
                              score.parts.emplace_back(write_part(transcription, spans, pauses, index))};
        if (index == 0) add_tempo_marks(part);
        if (index == 0 && options.chord_symbols) add_chord_symbols(part);
        add_dynamics(part);
        if (style_of(part.part.program).has_pedal()) add_pedal_marks(part);
    }
    return score;
}

}  // namespace earscore
