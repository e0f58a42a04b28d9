#include "notation/notate.h"

#include <utility>

#include "arranging/arrange.h"
#include "earscore/settings.h"
#include "fingering/piano_fingering.h"
#include "fingering/tablature.h"
#include "marking/markings.h"
#include "model/changes.h"
#include "model/instruments.h"
#include "model/lyrics.h"
#include "notation/leave_out.h"
#include "notation/line_breaks.h"
#include "notation/marks.h"
#include "notation/notes_round.h"
#include "notation/parts.h"
#include "notation/repeats.h"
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
    const bool tuplets = std::ranges::any_of(transcription.notes, [&](const WrittenNote& note) {
        return is_in_tuplet(note.rhythm.onset) || is_in_tuplet(note.end());
    });
    return quarters_at(spans, tuplets ? first.floor() : first);
}

/// The bars of the piece as it was played, which its arrangements share.
struct Frame {
    std::vector<BarSpan> spans;
    int first_number = 1;
    Fraction start;
};

ScorePart write_part(const Transcription& transcription, const Frame& frame, int index) {
    const std::vector<BarSpan>& spans = frame.spans;
    const Part& player = transcription.performance.parts[index];
    const InstrumentStyle style = style_of(player.program);
    ScorePart part{player.name.empty() ? std::string(style.name) : player.name, player.program, style.transposition};
    part.short_name = short_name_of(part.name);
    part.shows_name = transcription.performance.parts.size() > 1 || (player.program != 0 && part.name != tune_name);
    int number = frame.first_number;
    for (const BarSpan& span : spans) {
        Key key = key_at(transcription.keys, time_in(span, transcription.grid));
        const int fifths = transposition_in(key, style.transposition).fifths;
        key.fifths -= fifths;
        part.bars.push_back({.number = number++,
                             .signature = span.signature,
                             .key = key,
                             .enharmonic = fifths != style.transposition.fifths});
    }
    part.bars.front().start = frame.start;
    for (int staff = 0; staff < style.staves; ++staff)
        write_staff(transcription, spans, {index, static_cast<Hand>(staff)}, part);
    return part;
}

/// The simple ratio that is nearest to how the written eighths were played; that of triplets, if they were not swung.
Fraction swing_ratio(const Transcription& transcription) {
    std::vector<double> phases;
    for (int index = 0; index < count(transcription.notes); ++index) {
        const NoteRhythm& rhythm = transcription.notes[index].rhythm;
        if (rhythm.role != Role::principal || rhythm.onset.denominator() != 2) continue;
        const Seconds time = transcription.performance.notes[index].onset;
        if (swings_at(transcription, time))
            phases.push_back(transcription.grid.position_at(time) - static_cast<double>(rhythm.onset.floor()));
    }
    const double phase = phases.empty() ? 0 : median(phases);
    // Halfway between the phases of 1:1, 3:2, 2:1 and 3:1.
    constexpr double light = 0.55;
    constexpr double triplet = 0.633;
    constexpr double hard = 0.708;
    return phase < light ? 2 : phase < triplet ? Fraction(3, 2) : phase < hard ? 2 : 3;
}

/// Under each guitar and bass; or if there is none, under the one staff of a solo.
void add_tablatures(Score& score, const NotationOptions& options) {
    const std::vector guitar{40, 45, 50, 55, 59, 64};
    const std::vector bass{28, 33, 38, 43};
    bool has_any = false;
    for (ScorePart& part : score.parts) {
        const InstrumentStyle style = style_of(part.program);
        if (style.staves > 1 || (!style.is_fretted() && score.parts.size() > 1)) continue;
        const bool is_low = style.is_fretted() && style.clef == Clef::bass;
        // A tuning is for the instruments that have so many strings, if there are several.
        const std::vector<int>& usual = is_low ? bass : guitar;
        const bool is_retuned =
            !options.tuning.empty() && (score.parts.size() == 1 || (options.tuning.size() < guitar.size()) == is_low);
        add_tablature(part, is_retuned ? options.tuning : usual, is_low && score.parts.size() > 1 ? 0 : options.capo);
        has_any = true;
    }
    if (!has_any)
        throw Error("tablature needs a guitar or a bass; to write the piece for one, give it as the instrument");
}

Score write_score(const Transcription& transcription, const Frame& frame, const NotationOptions& options) {
    const std::vector<BarSpan>& spans = frame.spans;
    Score score{.title = transcription.title, .composer = options.composer, .layout = options.layout};
    if (std::ranges::any_of(
            spans, [&](const BarSpan& bar) { return swings_at(transcription, time_in(bar, transcription.grid)); }))
        score.swing = swing_ratio(transcription);
    for (const WrittenNote& note : transcription.notes) score.note_ids.push_back(note.id);
    const std::optional<int> singer = singing_part(transcription);
    for (int index = 0; index < count(transcription.performance.parts); ++index) {
        const MarkedPart part{transcription, spans, index,
                              score.parts.emplace_back(write_part(transcription, frame, index))};
        if (index == 0) add_tempo_marks(part);
        if (index == 0 && options.chord_symbols) add_chord_symbols(part);
        if (index == singer) add_lyrics(part);
        add_dynamics(part);
        if (options.arrangement != Arrangement::lead_sheet) add_hairpins(part);
        if (style_of(part.part.program).has_pedal()) add_pedal_marks(part);
        if (options.fingering && style_of(part.part.program).is_keyboard()) add_fingering(part.part);
    }
    leave_out(options.without, score);
    if (options.tablature) add_tablatures(score, options);
    return score;
}

Score write_under(const Transcription& transcription, NotationOptions options) {
    check_complete(transcription);
    Frame frame{bars_of(transcription)};
    frame.first_number = first_bar_number(transcription, frame.spans);
    frame.start = pickup_start(transcription, frame.spans);
    options.chord_symbols |= options.arrangement == Arrangement::lead_sheet && has_harmony(transcription);
    std::optional<Transcription> own;
    if (lacks_markings(transcription)) decide_markings(own.emplace(transcription));
    if (rewrites_notes(options)) {
        own = arrange(own ? *own : transcription, options);
        decide_markings(*own);
    }
    Score score = write_score(own ? *own : transcription, frame, options);
    if (!options.part.empty()) keep_only_part(score, part_index(score, options.part));
    return score;
}

}  // namespace

Score notate_as_played(const Transcription& transcription, const NotationOptions& given) {
    return write_under(transcription, styled(given, transcription.style));
}

bool is_written_bar_by_bar(const Transcription& transcription) {
    const NotationOptions options = styled({}, transcription.style);
    return !rewrites_notes(options) && !options.fingering && !options.tablature && options.part.empty() &&
           transcription.lyrics.empty();
}

Score notate_bars(const Transcription& transcription, int first, int last) {
    const std::vector<BarSpan> spans = bars_of(transcription);
    const Transcription near = notes_round(transcription, spans, first, last);
    Fraction end = spans[last - 1].end_beat();
    for (const WrittenNote& note : near.notes) end = std::max(end, note.end());
    const int from = std::max(0, std::min(first - 1, near.notes.empty() ? first : bar_at(spans, first_onset(near))));
    const int to = std::min(count(spans), bar_at(spans, end) + 2);
    const Frame frame{{spans.begin() + from, spans.begin() + to},
                      first_bar_number(transcription, spans) + from,
                      from == 0 ? pickup_start(transcription, spans) : 0};
    Score score = write_score(near, frame, styled({}, transcription.style));
    for (ScorePart& part : score.parts) part.bars = {part.bars.begin() + first - from, part.bars.begin() + last - from};
    return score;
}

Score notate(const Transcription& transcription, const NotationOptions& given) {
    if (is_complete(transcription) && lacks_markings(transcription)) {
        Transcription marked = transcription;
        decide_markings(marked);
        return notate(marked, given);
    }
    const NotationOptions options = styled(given, transcription.style);
    Score score = write_under(transcription, options);
    if (std::ranges::count(options.without, MarkKind::repeats) == 0) fold_repeats(score, transcription);
    if (!options.part.empty()) join_silent_bars(score.parts.front());
    if (options.bars_a_line == 0) return score;
    for (const int bar : even_breaks(score.parts.front(), options.bars_a_line)) {
        for (ScorePart& part : score.parts) {
            if (bar > 0 && bar < count(part.bars)) part.bars[bar].before = Break::line;
        }
    }
    return score;
}

}  // namespace earscore
