#include "model/names.h"

#include <charconv>

namespace earscore {

std::string to_string(Fraction fraction) {
    return std::to_string(fraction.numerator()) +
           (fraction.is_whole() ? "" : "/" + std::to_string(fraction.denominator()));
}

Fraction fraction_named(std::string_view text) {
    const char* const end = text.end();
    int numerator = 0;
    int denominator = 1;
    auto read = std::from_chars(text.begin(), end, numerator);
    if (read.ec == std::errc() && read.ptr != end && *read.ptr == '/')
        read = std::from_chars(read.ptr + 1, end, denominator);
    if (read.ec != std::errc() || read.ptr != end || denominator < 1 || denominator > 10000) {
        throw Error("\"" + clean_text(text.substr(0, 40)) + "\" is not a number of beats such as \"3\" or \"7/2\"");
    }
    return {numerator, denominator};
}

std::optional<int> spelling_named(std::string_view name) {
    const std::size_t letter = name.empty() ? std::string_view::npos : std::string_view("FCGDAEB").find(name.front());
    const auto alteration = static_cast<int>(std::ranges::count(name, '#') - std::ranges::count(name, 'b'));
    if (letter == std::string_view::npos || std::abs(alteration) > 2) return std::nullopt;
    return static_cast<int>(letter) - 1 + 7 * alteration;
}

}  // namespace earscore
