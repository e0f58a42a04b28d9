#include "notation/notate.h"

#include <utility>

#include "earscore/settings.h"
#include "marking/markings.h"
#include "model/changes.h"
#include "model/instruments.h"
#include "notation/marks.h"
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

ScorePart write_part(const Transcription& transcription, const std::vector<BarSpan>& spans, int index) {
    const Part& player = transcription.performance.parts[index];
    const InstrumentStyle style = style_of(player.program);
    ScorePart part{player.name.empty() ? std::string(style.name) : player.name, player.program, style.transposition};
    int number = first_bar_number(transcription, spans);
    for (const BarSpan& span : spans) {
        Key key = key_at(transcription.keys, time_in(span, transcription.grid));
        const int fifths = transposition_in(key, style.transposition).fifths;
        key.fifths -= fifths;
        part.bars.push_back({.number = number++,
                             .signature = span.signature,
                             .key = key,
                             .enharmonic = fifths != style.transposition.fifths});
    }
    part.bars.front().start = pickup_start(transcription, spans);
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

Score write_score(const Transcription& transcription, const NotationOptions& options) {
    const std::vector<BarSpan> spans = bars_of(transcription);
    Score score{.title = transcription.title};
    if (std::ranges::any_of(
            spans, [&](const BarSpan& bar) { return swings_at(transcription, time_in(bar, transcription.grid)); }))
        score.swing = swing_ratio(transcription);
    for (int index = 0; index < count(transcription.performance.parts); ++index) {
        const MarkedPart part{transcription, spans, index,
                              score.parts.emplace_back(write_part(transcription, spans, index))};
        if (index == 0) add_tempo_marks(part);
        if (index == 0 && options.chord_symbols) add_chord_symbols(part);
        add_dynamics(part);
        add_hairpins(part);
        if (style_of(part.part.program).has_pedal()) add_pedal_marks(part);
    }
    return score;
}

}  // namespace

Score notate_as_played(const Transcription& transcription, const NotationOptions& given) {
    check_complete(transcription);
    const NotationOptions options = styled(given, transcription.style);
    if (!lacks_markings(transcription)) return write_score(transcription, options);
    Transcription marked = transcription;
    decide_markings(marked);
    return write_score(marked, options);
}

Score notate(const Transcription& transcription, const NotationOptions& options) {
    Score score = notate_as_played(transcription, options);
    fold_repeats(score, transcription);
    return score;
}

}  // namespace earscore
