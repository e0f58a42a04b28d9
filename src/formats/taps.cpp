#include <algorithm>
#include <cmath>
#include <span>

#include "earscore/error.h"
#include "earscore/formats.h"
#include "earscore/hints.h"
#include "formats/text.h"
#include "formats/text_table.h"
#include "music/pattern.h"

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

/// A number, or a time as a player shows it: "1:30.5", "2.5 s".
std::optional<Seconds> time_in(const TextRow& row, std::size_t column) {
    if (row.is_number(column)) return row.number(column);
    try {
        return column < row.cells.size() ? std::optional(parse_time(row.cells[column])) : std::nullopt;
    } catch (const Error&) {
        return std::nullopt;
    }
}

bool rises(std::span<const TextRow> rows, std::size_t column) {
    return std::ranges::adjacent_find(rows, std::greater_equal(), [&](const TextRow& row) {
               return time_in(row, column).value_or(-1);
           }) == rows.end();
}

bool has_fractions(std::span<const TextRow> rows, std::size_t column) {
    return std::ranges::any_of(rows,
                               [&](const TextRow& row) { return std::fmod(time_in(row, column).value_or(0), 1) != 0; });
}

/// Whether the first column numbers the rows, or counts the beats of each bar, and the second holds the times.
bool is_numbered(std::span<const TextRow> rows) {
    const auto begins_with_a_count = [](const TextRow& row) {
        return row.cells.front().find_first_not_of("0123456789") == std::string::npos;
    };
    return std::ranges::all_of(rows, begins_with_a_count) && has_fractions(rows, 1) && rises(rows, 1);
}

/// A slip in the first time, as in "1.O", does not make its row a title. A date such as "4.1.2027" is one.
bool begins_like_a_time(const TextRow& row) {
    return time_in(row, 0) || std::regex_match(row.cells.front().substr(0, 40), pattern_of(R"(\d+[.,:][^.\s]+)"));
}

struct Columns {
    std::size_t times = 0;
    std::optional<std::size_t> labels;
};

/// Takes the titles and the header off the rows.
Columns read_head(std::span<const TextRow>& rows) {
    // Then a row such as "Tap times" is a title, and names no column.
    const bool times_come_first = has_fractions(rows, 0);
    Columns columns;
    for (; !rows.empty() && !begins_like_a_time(rows.front()) && !time_in(rows.front(), columns.times);
         rows = rows.subspan(1)) {
        const std::optional<std::size_t> named = column_named(rows.front(), {"time", "onset", "second"});
        columns.times = times_come_first ? 0 : named.value_or(0);
        columns.labels = named == columns.times ? column_named(rows.front(), {"downbeat", "label"}) : std::nullopt;
    }
    if (rows.empty()) return columns;
    if (columns.times >= rows.front().cells.size()) columns.times = 0;
    if (columns.times == 0 && is_numbered(rows)) columns.times = 1;
    if (columns.times == 1 && !columns.labels && rows.front().cells.size() == 2 && !rises(rows, 0)) columns.labels = 0;
    return columns;
}

}  // namespace

std::vector<Tap> read_taps(const std::filesystem::path& path) { return parse_taps(read_file(path)); }

std::vector<Tap> parse_taps(std::string_view text) {
    std::vector<TextRow> table = read_text_table(text);
    // Audacity gives a label's frequencies on a line of their own.
    std::erase_if(table, [](const TextRow& row) { return row.cells.front() == "\\"; });
    std::span<const TextRow> rows = table;
    const auto [times, labels] = read_head(rows);
    std::vector<Tap> taps;
    std::string last_label;
    for (const TextRow& row : rows) {
        const std::optional<Seconds> read = time_in(row, times);
        const Seconds time = read ? *read : row.number(times);  // which throws, naming the cell
        if (time < 0 || time > longest_input || (!taps.empty() && time < taps.back().time))
            throw Error("line " + std::to_string(row.line) + ": the times must rise from 0");
        // Audacity's labels give a start and an end.
        const std::size_t next = times + 1;
        const std::size_t column =
            labels.value_or(row.cells.size() > next + 1 && time_in(row, next) == time ? next + 1 : next);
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
