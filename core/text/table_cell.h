#pragma once

#include "text/unicode.h"

namespace earscore {

/// Clean text that no spreadsheet takes for a formula or for the start of a quotation.
inline std::string table_cell(std::string_view text) {
    return (text.find_first_of("=+-@\"") == 0 ? "'" : "") + clean_text(text);
}

}  // namespace earscore
