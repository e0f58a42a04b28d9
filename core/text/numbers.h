#pragma once

#include <optional>
#include <string_view>

namespace earscore {

/// With a decimal point or comma, whatever the locale.
std::optional<double> to_number(std::string_view text);

}  // namespace earscore
