#include "pipeline/summary.h"

#include <fmt/format.h>

#include "marking/markings.h"
#include "model/changes.h"

namespace earscore {

std::string summary_of(const Transcription& transcription) {
    check_complete(transcription);
    if (transcription.tempi.empty()) {
        Transcription marked = transcription;
        decide_markings(marked);
        return summary_of(marked);
    }
    const std::vector<BarSpan> bars = bars_of(transcription);
    const int first = first_bar_number(transcription, bars);
    const int last = first + count(bars) - 1;
    return fmt::format("{}, {}, {} beats a minute, {} bar{}",
                       to_string(key_at(transcription.keys, transcription.performance.notes.front().onset)),
                       to_string(bars[1 - first].signature),
                       in_force(transcription.tempi, time_in(bars.front(), transcription.grid)).tempo, last,
                       last == 1 ? "" : "s");
}

}  // namespace earscore
