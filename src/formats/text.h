#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace earscore {

/// Valid UTF-8 on one line, fit for XML: broken bytes are replaced, and control characters become spaces.
std::string clean_text(std::string_view text);

/// The first `most` bytes of a file. Throws `Error` with the cause if it is missing, unreadable or empty.
std::string read_file(const std::filesystem::path& path, std::size_t most = std::string::npos);

struct TextRow {
    int line = 0;  ///< from 1
    std::vector<std::string> cells;

    /// Decimal commas are understood. Throws `Error`, naming the line, if the cell is missing or no number.
    double number(std::size_t column) const;
    bool is_number(std::size_t column) const;
};

/// A table as programs and spreadsheets save it: cells between tabs, semicolons, commas or spaces, perhaps in quotes.
/// Empty rows and comments (#) are left out.
std::vector<TextRow> read_text_table(std::string_view text);

}  // namespace earscore
