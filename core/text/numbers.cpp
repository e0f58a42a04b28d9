#include "text/numbers.h"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <cmath>

#include "text/ascii.h"

namespace earscore {

std::optional<double> to_number(std::string_view text) {
    std::string cell(trimmed(text, " \t\r\n"));
    if (cell.starts_with('+')) cell.erase(0, 1);
    std::ranges::replace(cell, ',', '.');
    double value = 0;
    const auto [end, error] = fast_float::from_chars(cell.data(), cell.data() + cell.size(), value);
    return error == std::errc() && end == cell.data() + cell.size() && std::isfinite(value) ? std::optional(value)
                                                                                            : std::nullopt;
}

}  // namespace earscore
