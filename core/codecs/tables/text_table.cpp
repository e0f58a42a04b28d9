#include "tables/text_table.h"

#include <algorithm>
#include <array>
#include <functional>

#include "earscore/error.h"
#include "earscore/hints.h"
#include "text/ascii.h"
#include "text/numbers.h"
#include "text/pattern.h"
#include "text/unicode.h"

namespace earscore {
namespace {

constexpr std::string_view no_break_space = "\u00A0";

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

std::vector<std::string_view> split(std::string_view text, char separator) {
    std::vector<std::string_view> pieces;
    bool quoted = false;
    std::size_t start = 0;
    for (std::size_t at = 0; at <= text.size(); ++at) {
        if (at < text.size() && text[at] == '"' && separator != '\n') quoted = !quoted;
        if (at < text.size() && (text[at] != separator || quoted)) continue;
        if (separator == ' ' && text.substr(at).starts_with(" (s")) continue;  // "Time (s)" is one name
        if (at > start || separator != ' ') pieces.push_back(text.substr(start, at - start));
        start = at + 1;
    }
    return pieces;
}

/// A spreadsheet's errors look like comments, but stand where a number is missing.
bool is_a_comment(std::string_view line) {
    constexpr std::array errors{"#VALUE!", "#N/A", "#REF!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!"};
    return line.starts_with('#') &&
           std::ranges::none_of(errors, [&](const char* error) { return line.starts_with(error); });
}

/// The one that leaves most digits in numbers and times. In a draw a comma is a decimal one, unless a word follows one,
/// as in "onset,pitch".
char separator_of(std::string_view start) {
    const auto digits_in_numbers = [&](char separator) {
        std::size_t sum = 0;
        for (const std::string_view line : split(start, '\n')) {
            for (const std::string_view cell : split(is_a_comment(line) ? "" : line, separator)) {
                std::string number(trimmed(cell, " \"sec"));
                std::erase(number, ':');
                if (!number.ends_with(',') && to_number(number)) sum += std::ranges::count_if(number, is_digit);
            }
        }
        return sum;
    };
    const auto opens_a_word = [](char comma, unsigned char next) { return comma == ',' && std::isalpha(next) != 0; };
    const std::string_view choices = std::ranges::adjacent_find(start, opens_a_word) == start.end() ? "\t; ," : ",\t; ";
    return std::ranges::max(choices, {}, digits_in_numbers);
}

}  // namespace

int TextRow::width() const {
    return static_cast<int>(cells.rend() -
                            std::find_if_not(cells.rbegin(), cells.rend(), std::mem_fn(&std::string::empty)));
}

bool TextRow::is_number(std::size_t column) const { return column < cells.size() && to_number(cells[column]); }

std::optional<double> TextRow::time(std::size_t column) const {
    const std::string text = cell(column);
    if (const std::optional<double> value = to_number(text); value || !is_digit(text[0])) return value;
    try {
        return parse_time(text);
    } catch (const Error&) {
        return std::nullopt;
    }
}

bool TextRow::begins_like_a_time() const {
    return time(0) ||
           std::regex_match(lower_case(cell(0).substr(0, 40)), pattern_of(R"(\d+[.,:][^.\s]+|nan|inf|n/?a|#\S+)"));
}

std::string TextRow::name(std::size_t column) const {
    std::string name = lower_case(cells.at(column));
    std::ranges::replace(name, ' ', '_');
    const std::size_t bracket = name.find_first_of("([");
    if (bracket == std::string::npos || bracket == 0) return name;
    const std::string unit = name.substr(bracket + 1, name.size() - bracket - 2);
    if (unit == "s" || unit.starts_with("sec") || unit == "midi")
        name.resize(name.find_last_not_of('_', bracket - 1) + 1);
    return name;
}

std::vector<int> TextRow::columns_named(std::initializer_list<const char*> patterns) const {
    std::vector<int> columns;
    for (const char* pattern : patterns) {
        for (std::size_t column = 0; column < cells.size(); ++column) {
            if (std::regex_match(name(column).substr(0, 40), pattern_of(pattern)))
                columns.push_back(static_cast<int>(column));
        }
    }
    return columns;
}

double TextRow::number(std::size_t column) const {
    if (const std::optional<double> value = to_number(cell(column))) return *value;
    refuse("\"" + clean_text(cell(column).substr(0, 40)) + "\" is not a number");
}

void TextRow::refuse(const std::string& cause) const { throw Error("line " + std::to_string(line) + ": " + cause); }

std::vector<TextRow> read_text_table(std::string_view text) {
    std::string whole = as_utf8(text);
    if (whole.find('\0') != std::string::npos) throw Error("not UTF-8 text; save it as that");
    if (whole.find('\n') == std::string::npos) std::ranges::replace(whole, '\r', '\n');
    std::erase(whole, '\r');
    for (std::size_t at = 0; (at = whole.find(no_break_space, at)) != std::string::npos;)
        whole.replace(at, no_break_space.size(), no_break_space.size(), ' ');
    const char separator = separator_of(std::string_view(whole).substr(0, whole.find('\n', 50'000)));
    std::vector<TextRow> rows;
    int number = 0;
    for (const std::string_view line : split(whole, '\n')) {
        TextRow row{++number};
        for (const std::string_view cell : split(line, separator)) row.cells.emplace_back(trimmed(cell, " \""));
        if (!std::ranges::all_of(row.cells, &std::string::empty) && !is_a_comment(line)) rows.push_back(std::move(row));
    }
    return rows;
}

std::vector<double> times_in(TextRows rows, std::size_t column) {
    std::vector<double> times;
    for (const TextRow& row : rows) {
        if (const std::optional<double> time = row.time(column)) times.push_back(*time);
    }
    return times;
}

}  // namespace earscore
