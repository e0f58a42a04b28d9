#include "formats/text_table.h"

#include <algorithm>
#include <array>
#include <span>

#include "earscore/error.h"
#include "formats/text.h"

namespace earscore {
namespace {

constexpr std::string_view digits = "0123456789";
constexpr std::string_view no_break_space = "\u00A0";

std::vector<std::string_view> split(std::string_view text, char separator) {
    std::vector<std::string_view> pieces;
    bool quoted = false;
    std::size_t start = 0;
    for (std::size_t at = 0; at <= text.size(); ++at) {
        if (at < text.size() && text[at] == '"' && separator != '\n') quoted = !quoted;
        if (at < text.size() && (text[at] != separator || quoted)) continue;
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

/// As in "onset,pitch" or "3,db". A title would have a space there.
bool has_word_after_comma(std::string_view row) {
    const std::size_t comma = row.find(',');
    return comma != std::string_view::npos && comma + 1 < row.size() &&
           std::isalpha(static_cast<unsigned char>(row[comma + 1])) != 0;
}

bool holds(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

/// Those outside quotes. In "2.5 db,3/4" a space has ended the first cell, so the comma is part of a label.
std::size_t commas_in(std::string_view row) {
    const std::vector<std::string_view> cells = split(row, ',');
    const std::string_view first = trimmed(cells.front(), " ");
    return holds(first, " ") && to_number(first.substr(0, first.find(' '))) ? 0 : cells.size() - 1;
}

/// The lines that show how cells are separated: those that begin with a number or, without any, all that hold one.
std::vector<std::string_view> lines_with_numbers(std::vector<std::string_view> lines) {
    std::erase_if(lines, [](std::string_view line) {
        return is_a_comment(line) || line.find_first_of(digits) == std::string_view::npos;
    });
    const auto begins_otherwise = [](std::string_view line) { return trimmed(line, " \"").find_first_of(digits) != 0; };
    if (!std::ranges::all_of(lines, begins_otherwise)) std::erase_if(lines, begins_otherwise);
    return lines;
}

/// Where nothing shows otherwise, a comma is a decimal one.
char separator_of(const std::vector<std::string_view>& lines) {
    const std::vector<std::string_view> rows = lines_with_numbers(lines);
    if (rows.empty()) return ' ';
    const std::string_view last = rows.back();
    for (const char separator : {'\t', ';'}) {
        const auto follows_first_number = [&](std::string_view row) {
            return row.find_first_not_of("0123456789.,: \"") == row.find(separator) && holds(row, {&separator, 1});
        };
        if (holds(last, {&separator, 1}) || std::ranges::any_of(rows, follows_first_number)) return separator;
    }
    const auto later = std::span(rows).subspan(rows.size() > 1 ? 1 : 0);  // the first may be a title
    if (std::ranges::none_of(later, commas_in)) return ' ';
    const auto shows_commas_separate = [&](std::string_view row) {
        return commas_in(row) > 1 || holds(row, ".") || holds(row, "\"") || has_word_after_comma(row);
    };
    return has_word_after_comma(lines.front()) || std::ranges::any_of(later, shows_commas_separate) ? ',' : ' ';
}

}  // namespace

bool TextRow::is_number(std::size_t column) const { return column < cells.size() && to_number(cells[column]); }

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

double TextRow::number(std::size_t column) const {
    const std::string cell = column < cells.size() ? cells[column] : "";
    if (const std::optional<double> value = to_number(cell)) return *value;
    throw Error("line " + std::to_string(line) + ": \"" + clean_text(cell.substr(0, 40)) + "\" is not a number");
}

std::vector<TextRow> read_text_table(std::string_view text) {
    std::string whole = as_utf8(text);
    if (whole.find('\0') != std::string::npos) throw Error("not UTF-8 text; save it as that");
    if (whole.find('\n') == std::string::npos) std::ranges::replace(whole, '\r', '\n');
    std::erase(whole, '\r');
    for (std::size_t at = 0; (at = whole.find(no_break_space, at)) != std::string::npos;)
        whole.replace(at, no_break_space.size(), no_break_space.size(), ' ');
    const std::vector<std::string_view> lines = split(whole, '\n');
    const char separator = separator_of(lines);
    std::vector<TextRow> rows;
    int number = 0;
    for (const std::string_view line : lines) {
        TextRow row{++number};
        for (const std::string_view cell : split(line, separator)) row.cells.emplace_back(trimmed(cell, " \""));
        if (!std::ranges::all_of(row.cells, &std::string::empty) && !is_a_comment(line)) rows.push_back(std::move(row));
    }
    return rows;
}

}  // namespace earscore
