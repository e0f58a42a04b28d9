#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace earscore {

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
