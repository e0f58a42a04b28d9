#include "text/ascii.h"

#include <algorithm>

namespace earscore {

std::string_view trimmed(std::string_view text, std::string_view junk) {
    text.remove_prefix(std::min(text.size(), text.find_first_not_of(junk)));
    return text.substr(0, text.find_last_not_of(junk) + 1);
}

std::string lower_case(std::string_view text) {
    std::string lower(text);
    std::ranges::transform(lower, lower.begin(), [](unsigned char letter) { return std::tolower(letter); });
    return lower;
}

}  // namespace earscore
