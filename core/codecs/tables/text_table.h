#pragma once

#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace earscore {

struct TextRow {
    int line = 0;  ///< from 1
    std::vector<std::string> cells;

    /// Without the empty cells at its end.
    int width() const;
    /// Empty beyond the row's end.
    std::string cell(std::size_t column) const { return column < cells.size() ? cells[column] : ""; }
    /// Decimal commas are understood. Throws `Error`, naming the line, if the cell is missing or no number.
    double number(std::size_t column) const;
    bool is_number(std::size_t column) const;
    /// A number, or the seconds of a time as a player shows it: "1:30.5", "2.5 s".
    std::optional<double> time(std::size_t column) const;
    /// Unlike a title or a header. So does a row with a slip such as "1.O" or "NaN", but not a date such as "4.1.2027".
    bool begins_like_a_time() const;

    /// A header's cell in lower case, with underscores for spaces, and without a unit such as "(s)" or "[MIDI]".
    std::string name(std::size_t column) const;
    /// Those whose `name` matches the first regular expression, then those that match the second, and so on.
    std::vector<int> columns_named(std::initializer_list<const char*> patterns) const;

    /// Throws `Error`, naming the line.
    [[noreturn]] void refuse(const std::string& cause) const;
};

using TextRows = std::span<const TextRow>;

/// A table as programs and spreadsheets save it: cells between tabs, semicolons, commas or spaces, perhaps in quotes.
/// Empty rows and comments (#) are left out.
std::vector<TextRow> read_text_table(std::string_view text);

/// Each `TextRow::time` that a column holds.
std::vector<double> times_in(TextRows rows, std::size_t column);

}  // namespace earscore
