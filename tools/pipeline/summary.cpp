#include "pipeline/summary.h"

#include <fmt/format.h>

#include "arranging/arrange.h"
#include "earscore/settings.h"
#include "marking/markings.h"
#include "model/changes.h"
#include "model/instruments.h"

namespace earscore {
namespace {

/// "Song: " or "Violin, Viola and Cello: ", for a recording of anything but a piano.
std::string who_plays(const Transcription& transcription) {
    if (transcription.lineup.value_or(Lineup::piano) == Lineup::piano) return "";
    if (transcription.lineup == Lineup::song) return "Song: ";
    if (transcription.lineup == Lineup::band) return "Band: ";
    const std::vector<Part>& parts = transcription.performance.parts;
    std::string names;
    for (int part = 0; part < count(parts); ++part) {
        names += part == 0 ? "" : part + 1 == count(parts) ? " and " : ", ";
        names += parts[part].name.empty() ? style_of(parts[part].program).name : parts[part].name;
    }
    return names + ": ";
}

}  // namespace

std::string summary_of(const Transcription& transcription, const NotationOptions& given) {
    check_complete(transcription);
    if (transcription.tempi.empty()) {
        Transcription marked = transcription;
        decide_markings(marked);
        return summary_of(marked, given);
    }
    const std::vector<BarSpan> bars = bars_of(transcription);
    const int first = first_bar_number(transcription, bars);
    const int last = first + count(bars) - 1;
    NotationOptions options = styled(given, transcription.style);
    options.arrangement = Arrangement::as_played;
    const std::vector<KeyChange> keys =
        rewrites_notes(options) ? arrange(transcription, options).keys : transcription.keys;
    return fmt::format(
        "{}{}, {}, {} beats a minute, {} bar{}", who_plays(transcription),
        to_string(key_at(keys, transcription.performance.notes.front().onset)), to_string(bars[1 - first].signature),
        in_force(transcription.tempi, time_in(bars.front(), transcription.grid)).tempo, last, last == 1 ? "" : "s");
}

}  // namespace earscore
