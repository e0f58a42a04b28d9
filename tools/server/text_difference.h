#pragma once

#include <string_view>

#include "json/json_fields.h"

namespace earscore {

/// `text` in terms of `old`, line by line: a list of new strings, and of spans [from, to) of `old`. Those are counted
/// in UTF-16 units, as a browser counts them.
Json text_difference(std::string_view old, std::string_view text);

}  // namespace earscore
