// Tables of beats. A header says what each column holds. Without one, a row is `[count] time [end] [label]`.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "earscore/error.h"
#include "earscore/formats.h"
#include "numeric/indices.h"
#include "tables/text_table.h"
#include "text/ascii.h"
#include "text/numbers.h"
#include "text/pattern.h"

namespace earscore {
namespace {

constexpr Seconds quickest_taps = 0.02;
constexpr Seconds slowest_taps = 60;  // on average
constexpr Seconds longest_region = 10;

struct Columns {
    int times = 0;
    std::vector<int> labels;  ///< the first that marks a downbeat is taken
    std::vector<int> bars;
};

/// "db" as in ASAP, "downbeat", 1 as a flag or as the count in the bar, and "12.1" as Sonic Visualiser numbers beats.
bool marks_downbeat(const std::string& label) {
    return to_number(label) == 1 ||
           std::regex_match(lower_case(label.substr(0, 40)), pattern_of(R"((db|down).*|true|yes|.*\.1|\d+,1)"));
}

bool is_whole(double number) { return number == std::floor(number); }

/// Whether a column is no count, which mostly goes on to the next number or beat, stays, or starts again.
bool measures(TextRows rows, int column) {
    const std::vector<double> numbers = times_in(rows, column);
    int leaps = 0;
    for (int i = 1; i < count(numbers); ++i) {
        const double step = numbers[i] - numbers[i - 1];
        const bool is_next_beat = std::abs(std::fmod(numbers[i], 1) - 0.1) < 1e-9 || std::abs(step - 0.1) < 1e-9;
        leaps += is_next_beat || (step <= 1 && is_whole(step) && is_whole(numbers[i])) ? 0 : 1;
    }
    return leaps > 0 && 3 * leaps >= count(rows) - 1;
}

/// Takes the titles and the header off the rows.
std::optional<Columns> read_header(TextRows& rows) {
    std::optional<Columns> columns;
    for (; !rows.empty() && !rows.front().begins_like_a_time(); rows = rows.subspan(1)) {
        const TextRow& row = rows.front();
        const auto times = row.columns_named({"(?!.*sig)(.*_)?(t|time|timestamp|onset|start|seconds?)(_.*)?"});
        if (times.empty() && columns) break;
        // A title may hold such a word too, but does not stand over the columns.
        if (times.empty() || row.width() < std::max(2, rows.back().width()) || times[0] >= count(rows.back().cells))
            continue;
        columns = {times.front(), row.columns_named({".*downbeat.*", "(beat|count|pos).*", "label.*", "value|type"}),
                   row.columns_named({"(bar|measure)(_n.*)?"})};
    }
    if (!columns || !columns->labels.empty() || !columns->bars.empty()) return columns;
    // Labels under a name of the user's own follow the times, unlike a confidence or the number of the only track.
    const int next = columns->times + 1;
    const auto is_a_share = [&](const TextRow& row) { return row.time(next) > 0 && row.time(next) <= 1; };
    if (!measures(rows, next) && !std::ranges::all_of(rows, is_a_share)) columns->labels = {next};
    return columns;
}

Columns columns_without_header(TextRows rows) {
    const int times = !measures(rows, 0) && measures(rows, 1) ? 1 : 0;
    const bool has_ends = std::ranges::all_of(rows, [&](const TextRow& row) {
        const Seconds length = row.time(times + 1).value_or(-1) - row.time(times).value_or(0);
        return !row.time(times) || (length >= 0 && length < longest_region);
    });
    const int labels = times + (has_ends ? 2 : 1);
    if (measures(rows, labels) || 2 * count(times_in(rows, labels + 1)) > count(rows))
        throw Error("which column holds the times, and which the labels? Name them in a header row, as time and label");
    return {times, {labels, 0}};
}

/// The first bar is whole, and no pickup, if it is as long as the second.
std::vector<bool> where_bars_begin(TextRows rows, int bars) {
    std::vector<bool> begins(rows.size());
    for (int i = 1; i < count(rows); ++i)
        begins[i] = rows[i].time(bars) && rows[i].time(bars) != rows[i - 1].time(bars);
    const auto second = std::find(begins.begin(), begins.end(), true);
    begins[0] = second != begins.end() && rows[0].time(bars) &&
                second - begins.begin() >= std::find(second + 1, begins.end(), true) - second;
    return begins;
}

std::vector<bool> downbeats_of(TextRows rows, Columns columns) {
    std::erase(columns.labels, columns.times);
    for (const int column : columns.labels) {
        const std::vector<double> numbers = times_in(rows, column);
        const bool is_count = !numbers.empty() && std::ranges::all_of(numbers, is_whole);
        if (is_count && std::ranges::is_sorted(numbers) && numbers.back() > numbers.front()) {
            // Numbers that run on to the end are those of the bars or, if each row has its own, of the rows.
            if (numbers.back() - numbers.front() < count(rows) - 1) columns.bars.push_back(column);
            continue;
        }
        if (is_count && std::ranges::count(numbers, 0) > 1 && std::ranges::max(numbers) > 1)
            throw Error(fmt::format("column {} counts from 0; give each downbeat a 1", column + 1));
        std::vector<bool> marks;
        for (const TextRow& row : rows) marks.push_back(marks_downbeat(row.cell(column)));
        if (std::ranges::count(marks, true) > 0) return marks;
    }
    return columns.bars.empty() || rows.empty() ? std::vector<bool>(rows.size())
                                                : where_bars_begin(rows, columns.bars.front());
}

}  // namespace

std::vector<Tap> parse_taps(std::string_view text) {
    std::vector<TextRow> table = read_text_table(text);
    // Audacity gives a label's frequencies on a line of their own.
    std::erase_if(table, [](const TextRow& row) { return row.cells.front() == "\\"; });
    TextRows rows = table;
    const std::optional<Columns> named = read_header(rows);
    const Columns columns = named ? *named : columns_without_header(rows);
    const std::vector<bool> downbeats = downbeats_of(rows, columns);
    std::vector<Tap> taps;
    for (int i = 0; i < count(rows); ++i) {
        const std::optional<Seconds> read = rows[i].time(columns.times);
        const Seconds time = read ? *read : rows[i].number(columns.times);  // which throws, naming the cell
        if (time < 0 || time > longest_input || (!taps.empty() && time < taps.back().time))
            rows[i].refuse("the times must rise from 0");
        if (taps.empty() || time > taps.back().time + quickest_taps) taps.push_back({time, downbeats[i]});
    }
    if (taps.size() < 2) throw Error("holds fewer than two beats; give a time in seconds on each line");
    if (taps.back().time - taps.front().time > slowest_taps * static_cast<double>(taps.size() - 1))
        throw Error("the beats are minutes apart; give their times in seconds");
    return taps;
}

}  // namespace earscore
