#pragma once

#include <string>
#include <string_view>

namespace earscore {

/// Valid UTF-8 on one line, fit for XML: broken bytes are replaced, and control characters become spaces.
std::string clean_text(std::string_view text);

/// Text without its byte-order mark. If that says UTF-16, it is converted, as far as it is whole.
std::string as_utf8(std::string_view bytes);

}  // namespace earscore
