#include "pipeline/summary.h"

#include <fmt/format.h>

#include "arranging/arrange.h"
#include "earscore/settings.h"
#include "marking/markings.h"
#include "model/changes.h"

namespace earscore {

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
        "{}, {}, {} beats a minute, {} bar{}", to_string(key_at(keys, transcription.performance.notes.front().onset)),
        to_string(bars[1 - first].signature),
        in_force(transcription.tempi, time_in(bars.front(), transcription.grid)).tempo, last, last == 1 ? "" : "s");
}

}  // namespace earscore
