#include "formats/text.h"

#include <iconv.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdio>
#include <memory>
#include <system_error>

#include "earscore/error.h"

namespace earscore {
namespace {

std::string_view trimmed(std::string_view text, std::string_view junk) {
    text.remove_prefix(std::min(text.size(), text.find_first_not_of(junk)));
    return text.substr(0, text.find_last_not_of(junk) + 1);
}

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

/// By the last row, which is never a title. Where nothing shows otherwise, a comma is a decimal one.
char separator_of(std::string_view text) {
    const std::string_view rows = trimmed(text, " \n");
    const std::string_view last = rows.substr(rows.rfind('\n') + 1);
    for (const char separator : {'\t', ';'}) {
        if (last.find(separator) != std::string_view::npos) return separator;
    }
    const bool commas_separate = std::ranges::count(last, ',') > 1 || has_word_after_comma(last) ||
                                 has_word_after_comma(rows.substr(0, rows.find('\n'))) ||
                                 rows.substr(rows.size() / 2).find('.') != std::string_view::npos;
    return last.find(',') != std::string_view::npos && commas_separate ? ',' : ' ';
}

}  // namespace

std::optional<double> to_number(std::string_view text) {
    std::string cell(trimmed(text, " \t\r\n"));
    if (cell.starts_with('+')) cell.erase(0, 1);
    std::ranges::replace(cell, ',', '.');
    double value = 0;
    const auto [end, error] = std::from_chars(cell.data(), cell.data() + cell.size(), value);
    return error == std::errc() && end == cell.data() + cell.size() && std::isfinite(value) ? std::optional(value)
                                                                                            : std::nullopt;
}

std::string table_cell(std::string_view text) {
    return (text.find_first_of("=+-@\"") == 0 ? "'" : "") + clean_text(text);
}

std::string as_utf8(std::string_view bytes) {
    if (!bytes.starts_with("\xFF\xFE") && !bytes.starts_with("\xFE\xFF"))
        return std::string(bytes.substr(bytes.starts_with("\xEF\xBB\xBF") ? 3 : 0));
    const std::unique_ptr<void, int (*)(iconv_t)> converter(iconv_open("UTF-8", "UTF-16"), iconv_close);
    std::string text(2 * bytes.size(), '\0');
    char* from = const_cast<char*>(bytes.data());
    char* to = text.data();
    std::size_t unread = bytes.size();
    std::size_t room = text.size();
    iconv(converter.get(), &from, &unread, &to, &room);
    return text.substr(0, text.size() - room);
}

std::string title_of(const std::filesystem::path& path) {
    std::string title = path == "-" ? "" : clean_text(path.stem().string());
    std::ranges::replace(title, '_', ' ');
    return title;
}

std::string lower_case(std::string_view text) {
    std::string lower(text);
    std::ranges::transform(lower, lower.begin(), [](unsigned char letter) { return std::tolower(letter); });
    return lower;
}

std::string read_file(const std::filesystem::path& path, std::size_t most) {
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rb"), std::fclose);
    std::string bytes;
    std::array<char, 65536> block{};
    while (file && bytes.size() < most && std::feof(file.get()) == 0 && std::ferror(file.get()) == 0) {
        bytes.append(block.data(),
                     std::fread(block.data(), 1, std::min(block.size(), most - bytes.size()), file.get()));
    }
    if (!file || std::ferror(file.get()) != 0)
        throw Error("cannot be read (" + std::generic_category().message(errno) + ")");
    if (bytes.empty()) throw Error("the file is empty");
    return bytes;
}

std::string read_file(const std::filesystem::path& path) {
    std::error_code reported_on_reading;
    if (std::filesystem::file_size(path, reported_on_reading) > largest_file && !reported_on_reading)
        throw Error("is larger than " + std::to_string(largest_file / 1'000'000) + " MB");
    return read_file(path, largest_file);
}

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
    std::string lines = as_utf8(text);
    if (lines.find('\0') != std::string::npos) throw Error("not UTF-8 text; save it as that");
    if (lines.find('\n') == std::string::npos) std::ranges::replace(lines, '\r', '\n');
    std::erase(lines, '\r');
    const char separator = separator_of(lines);
    std::vector<TextRow> rows;
    int number = 0;
    for (const std::string_view line : split(lines, '\n')) {
        TextRow row{++number};
        for (const std::string_view cell : split(line, separator)) row.cells.emplace_back(trimmed(cell, " \""));
        if (!std::ranges::all_of(row.cells, &std::string::empty) && !is_a_comment(line)) rows.push_back(std::move(row));
    }
    return rows;
}

}  // namespace earscore
