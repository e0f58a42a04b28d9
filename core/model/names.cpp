#include "model/names.h"

#include <charconv>
#include <cmath>

#include "text/numbers.h"

namespace earscore {

std::string to_string(Fraction fraction) {
    return std::to_string(fraction.numerator()) +
           (fraction.is_whole() ? "" : "/" + std::to_string(fraction.denominator()));
}

Fraction fraction_named(std::string_view text) {
    const char* const end = text.data() + text.size();
    int numerator = 0;
    int denominator = 1;
    auto read = std::from_chars(text.data(), text.data() + text.size(), numerator);
    if (read.ec == std::errc() && read.ptr != end && *read.ptr == '/')
        read = std::from_chars(read.ptr + 1, end, denominator);
    // A decimal, such as 1.5 or 0.333, stands for the nearest of the divisions that are written.
    if (const std::optional<double> number = read.ptr != end ? to_number(text) : std::nullopt;
        number && std::abs(*number) < 1e6)
        return {std::llround(*number * 48), 48};
    if (read.ec != std::errc() || read.ptr != end || denominator < 1 || denominator > 10000) {
        throw Error("\"" + clean_text(text.substr(0, 40)) + "\" is not a number of beats such as \"3\" or \"7/2\"");
    }
    return {numerator, denominator};
}

std::optional<int> take_spelling(std::string_view& text) {
    const auto letter = static_cast<char>(text.empty() ? ' ' : std::toupper(static_cast<unsigned char>(text.front())));
    if (letter < 'A' || letter > 'G') return std::nullopt;
    constexpr auto signs = std::to_array<std::pair<std::string_view, int>>(
        {{"#", 1}, {"♯", 1}, {"sharp", 1}, {"-sharp", 1}, {"b", -1}, {"♭", -1}, {"flat", -1}, {"-flat", -1}});
    std::string_view rest = text.substr(1);
    int alteration = 0;
    for (;;) {
        const auto sign = std::ranges::find_if(signs, [&](const auto& one) { return rest.starts_with(one.first); });
        if (sign == signs.end()) break;
        rest.remove_prefix(sign->first.size());
        alteration += sign->second;
    }
    if (std::abs(alteration) > 2) return std::nullopt;
    text = rest;
    return spelling_of(letter, alteration);
}

std::optional<int> spelling_named(std::string_view name) { return take_spelling(name); }

}  // namespace earscore
