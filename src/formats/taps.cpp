#include <algorithm>

#include "earscore/error.h"
#include "earscore/formats.h"
#include "formats/text.h"

namespace earscore {
namespace {

constexpr Seconds quickest_taps = 0.02;

/// "db" as in ASAP, "downbeat", 1 as a flag or as the count in the bar, and "12.1" as Sonic Visualiser numbers beats.
bool marks_downbeat(std::string_view typed) {
    const std::string label = lower_case(typed);
    return label.starts_with("db") || label.starts_with("down") || label == "true" || label == "1" || label == "1.0" ||
           label == "1,0" || label.ends_with(".1");
}

}  // namespace

std::vector<Tap> read_taps(const std::filesystem::path& path) { return parse_taps(read_file(path)); }

std::vector<Tap> parse_taps(std::string_view text) {
    std::vector<Tap> taps;
    std::string last_label;
    for (const TextRow& row : read_text_table(text)) {
        if (taps.empty() && !row.is_number(0)) continue;  // a title or a header
        const Seconds time = row.number(0);
        if (time < 0 || time > longest_input || (!taps.empty() && time < taps.back().time))
            throw Error("line " + std::to_string(row.line) + ": the times must rise from 0");
        // Audacity's labels give a start and an end.
        const std::size_t column = row.cells.size() > 2 && row.is_number(1) && row.number(1) == time ? 2 : 1;
        last_label = column < row.cells.size() ? row.cells[column] : "";
        if (taps.empty() || time > taps.back().time + quickest_taps) taps.push_back({time, marks_downbeat(last_label)});
    }
    if (taps.size() < 2) throw Error("holds fewer than two beats; give a time in seconds on each line");
    // Taps that are merely numbered 1, 2, 3 to the end say nothing about bars.
    if (last_label == std::to_string(taps.size())) taps.front().downbeat = false;
    return taps;
}

}  // namespace earscore
