#include <algorithm>
#include <cmath>

#include "earscore/error.h"
#include "earscore/formats.h"
#include "formats/text.h"

namespace earscore {
namespace {

constexpr Seconds quickest_taps = 0.02;
constexpr Seconds slowest_taps = 60;  // on average

/// "db" as in ASAP, "downbeat", 1 as a flag or as the count in the bar, and "12.1" as Sonic Visualiser numbers beats.
bool marks_downbeat(std::string_view typed) {
    const std::string label = lower_case(typed);
    return label.starts_with("db") || label.starts_with("down") || label == "true" || label == "1" || label == "1.0" ||
           label == "1,0" || label.ends_with(".1");
}

/// The first of a header's columns whose name begins with one of these words.
std::optional<std::size_t> column_named(const TextRow& header, std::initializer_list<std::string_view> words) {
    for (std::size_t column = 0; column < header.cells.size(); ++column) {
        const std::string name = header.name(column);
        if (std::ranges::any_of(words, [&](std::string_view word) { return name.starts_with(word); })) return column;
    }
    return std::nullopt;
}

}  // namespace

std::vector<Tap> read_taps(const std::filesystem::path& path) { return parse_taps(read_file(path)); }

std::vector<Tap> parse_taps(std::string_view text) {
    std::vector<Tap> taps;
    std::string last_label;
    std::size_t times = 0;
    std::optional<std::size_t> labels;
    const std::vector<TextRow> rows = read_text_table(text);
    // Then a row such as "Tap times" is a title, and names no column.
    const bool times_come_first = std::ranges::any_of(
        rows, [](const TextRow& row) { return row.is_number(0) && row.number(0) != std::floor(row.number(0)); });
    for (const TextRow& row : rows) {
        if (taps.empty() && !row.is_number(0) && !row.is_number(times)) {  // a title or a header
            const std::optional<std::size_t> named = column_named(row, {"time", "onset", "second"});
            times = times_come_first ? 0 : named.value_or(0);
            labels = named == times ? column_named(row, {"downbeat", "label"}) : std::nullopt;
            continue;
        }
        if (taps.empty() && times >= row.cells.size()) times = 0;
        const Seconds time = row.number(times);
        if (time < 0 || time > longest_input || (!taps.empty() && time < taps.back().time))
            throw Error("line " + std::to_string(row.line) + ": the times must rise from 0");
        // Audacity's labels give a start and an end.
        const std::size_t next = times + 1;
        const std::size_t column = labels.value_or(
            row.cells.size() > next + 1 && row.is_number(next) && row.number(next) == time ? next + 1 : next);
        last_label = column < row.cells.size() ? row.cells[column] : "";
        if (taps.empty() || time > taps.back().time + quickest_taps) taps.push_back({time, marks_downbeat(last_label)});
    }
    if (taps.size() < 2) throw Error("holds fewer than two beats; give a time in seconds on each line");
    if (taps.back().time - taps.front().time > slowest_taps * static_cast<double>(taps.size() - 1))
        throw Error("the beats are minutes apart; give their times in seconds");
    // Taps that are merely numbered 1, 2, 3 to the end say nothing about bars.
    if (last_label == std::to_string(taps.size())) taps.front().downbeat = false;
    return taps;
}

}  // namespace earscore
