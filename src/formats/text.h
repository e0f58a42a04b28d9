#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace earscore {

/// Of any file but a recording, and of what an archive unpacks to.
inline constexpr std::size_t largest_file = 500'000'000;

/// Valid UTF-8 on one line, fit for XML: broken bytes are replaced, and control characters become spaces.
std::string clean_text(std::string_view text);

/// The same as a cell of a table, which no spreadsheet takes for a formula or for the start of a quotation.
std::string table_cell(std::string_view text);

/// Text without its byte-order mark. If that says UTF-16, it is converted, as far as it is whole.
std::string as_utf8(std::string_view bytes);

/// A file's name as the title of its music.
std::string title_of(const std::filesystem::path& path);

/// Of the ASCII letters.
std::string lower_case(std::string_view text);

/// Throws `Error` with the cause if the file is missing, unreadable, empty or larger than `largest_file`.
std::string read_file(const std::filesystem::path& path);
/// Its first `most` bytes.
std::string read_file(const std::filesystem::path& path, std::size_t most);

/// With a decimal point or comma, whatever the locale.
std::optional<double> to_number(std::string_view text);

struct TextRow {
    int line = 0;  ///< from 1
    std::vector<std::string> cells;

    /// Decimal commas are understood. Throws `Error`, naming the line, if the cell is missing or no number.
    double number(std::size_t column) const;
    bool is_number(std::size_t column) const;
    /// A header's cell in lower case, with underscores for spaces, and without a unit such as "(s)" or "[MIDI]".
    std::string name(std::size_t column) const;
};

/// A table as programs and spreadsheets save it: cells between tabs, semicolons, commas or spaces, perhaps in quotes.
/// Empty rows and comments (#) are left out.
std::vector<TextRow> read_text_table(std::string_view text);

}  // namespace earscore
