#pragma once

#include <string>
#include <string_view>

namespace earscore {

/// Without any of the `junk` letters at its ends.
std::string_view trimmed(std::string_view text, std::string_view junk);

/// Of the ASCII letters.
std::string lower_case(std::string_view text);

}  // namespace earscore
