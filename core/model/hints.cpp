#include "earscore/hints.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>
#include <cstring>
#include <string>
#include <utility>

#include "earscore/error.h"
#include "model/instruments.h"
#include "model/names.h"
#include "numeric/indices.h"
#include "numeric/rounding.h"
#include "text/pattern.h"

namespace earscore {
namespace {

/// What word processors and keyboards put in for the plain letters.
constexpr auto typeset = std::to_array<std::pair<const char*, const char*>>({{"\u00A0", " "},
                                                                             {"½", " 1/2"},
                                                                             {"⅓", " 1/3"},
                                                                             {"⅔", " 2/3"},
                                                                             {"¼", " 1/4"},
                                                                             {"¾", " 3/4"},
                                                                             {"⅜", " 3/8"},
                                                                             {"⅝", " 5/8"},
                                                                             {"⅞", " 7/8"},
                                                                             {"⁄", "/"},
                                                                             {"−", "-"},
                                                                             {"–", "-"},
                                                                             {"♯", "#"},
                                                                             {"♭", "b"},
                                                                             {"𝄴", "c"},
                                                                             {"𝄵", "cut"},
                                                                             {"¢", "cut"}});

/// In plain lower case, without underscores. A space is kept only between digits, as in "1 1/2".
std::string squeezed(std::string_view text) {
    std::string letters(text.substr(0, 64));
    for (const auto& [fine, simple] : typeset) {
        for (std::size_t at = 0; (at = letters.find(fine, at)) != std::string::npos;)
            letters.replace(at, std::strlen(fine), simple);
    }
    const auto is_digit = [](char letter) { return letter >= '0' && letter <= '9'; };
    std::string plain;
    bool after_gap = false;
    for (const char letter : letters) {
        const bool was_after_gap = std::exchange(after_gap, letter == ' ' || letter == '_');
        if (after_gap) continue;
        if (was_after_gap && is_digit(letter) && !plain.empty() && is_digit(plain.back())) plain += ' ';
        plain += static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    }
    return plain;
}

/// The pattern's groups, from 1; none if it does not match.
std::vector<std::string> groups(std::string_view text, const char* pattern) {
    const std::string plain = squeezed(text);
    std::smatch match;
    std::regex_match(plain, match, pattern_of(pattern));
    return {match.begin(), match.end()};
}

double decimal(const std::string& whole, const std::string& digits) {
    return std::stoi("0" + whole) + std::stoi("0" + digits) / std::pow(10, digits.size());
}

[[noreturn]] void refuse(std::string_view text, const std::string& expected) {
    throw Error("\"" + std::string(text) + "\" is not " + expected);
}

}  // namespace

TimeSignature parse_time_signature(std::string_view text) {
    if (!groups(text, "c|common(time)?").empty()) return {4, 4};
    if (!groups(text, R"(cut(time|common)?|c[|/]|allabreve)").empty()) return {2, 2};
    if (const auto parts = groups(text, R"((\d\d?)[/: ](\d\d?)(?:time)?)"); !parts.empty()) {
        if (const TimeSignature signature{std::stoi(parts[1]), std::stoi(parts[2])}; signature.is_valid())
            return signature;
    }
    refuse(text, "a time signature such as 3/4, 6/8, C or cut");
}

double parse_tempo(std::string_view text) {
    const auto parts = groups(text, R"(~?(\d{2,3})(?:[.,](\d{1,6}))?(?:bpm)?)");
    const double tempo = parts.empty() ? 0 : decimal(parts[1], parts[2]);
    if (tempo < 10 || tempo > 500) refuse(text, "a tempo from 10 to 500 beats a minute");
    return tempo;
}

Key parse_key(std::string_view text) {
    if (const auto parts = groups(text, "[-+]?[0-7]"); !parts.empty()) return {std::stoi(parts[0])};
    if (const auto parts = groups(text, "([0-7])(?:#|sharps?|(b|flats?))"); !parts.empty())
        return {parts[2].empty() ? std::stoi(parts[1]) : -std::stoi(parts[1])};
    const auto parts = groups(text, "([a-g])-?(#|sharp|b|flat)?[-:]?(?:(m|min|minor|moll)|maj|major|dur)?");
    if (parts.empty()) refuse(text, "a key such as Bb, F# minor or f#m");
    const bool minor = !parts[3].empty() && !(parts[3] == "m" && text.ends_with('M') && text.size() > 1);
    const int tonic = *spelling_named(parts[1] + parts[2]);
    const int fifths = tonic - (minor ? 3 : 0);
    // Nobody writes G-sharp major; they mean A-flat.
    return {fifths > 7 ? fifths - 12 : fifths < -7 ? fifths + 12 : fifths, minor};
}

Fraction parse_note_value(std::string_view text) {
    constexpr std::array names{"4|quarter|crotchet", "8|eighth|quaver", "16|sixteenth|semiquaver",
                               "32|thirty-?second|demisemiquaver", "64|sixty-?fourth"};
    for (int halvings = 0; halvings < count(names); ++halvings) {
        const std::string pattern = std::string("(1/)?(") + names.at(halvings) + ")(th|nd)?(note)?s?";
        if (!groups(text, pattern.c_str()).empty()) return {1, 1 << halvings};
    }
    refuse(text, "a note value from 4 (a quarter) to 64, such as 16 or eighth");
}

Fraction parse_beats(std::string_view text) {
    if (const auto parts = groups(text, R"((?:(\d\d?) )?(\d\d?)/([1-468]))"); !parts.empty())
        return Fraction(std::stoi("0" + parts[1])) + Fraction(std::stoi(parts[2]), std::stoi(parts[3]));
    const auto parts = groups(text, R"((?=.)(\d?\d?)(?:[.,](\d{1,6}))?)");
    if (parts.empty()) refuse(text, "a number of beats such as 1, 1/2 or 1.5");
    return {nearest(decimal(parts[1], parts[2]) * 24), 24};
}

std::vector<int> parse_tuplets(std::string_view text) {
    if (!groups(text, "none|no|off|0").empty()) return {};
    if (!groups(text, "all|yes|on").empty()) return {3, 5, 7, 9};
    if (!groups(text, "triplets?").empty()) return {3};
    if (groups(text, "[35679]([, ][35679])*").empty())
        refuse(text, "none, all, or a list out of 3, 5, 7 and 9 such as 3,5");
    std::vector<int> tuplets;
    for (const char digit : text) {
        if (digit >= '3' && digit <= '9') tuplets.push_back(digit == '6' ? 3 : digit - '0');
    }
    return tuplets;
}

double parse_reference_pitch(std::string_view text) {
    const auto parts = groups(text, R"((?:a4?=?)?(\d{3})(?:[.,](\d{1,6}))?(?:hz)?)");
    const double hertz = parts.empty() ? 0 : decimal(parts[1], parts[2]);
    if (hertz < 300 || hertz > 600) refuse(text, "a pitch of A from 300 to 600 Hz, such as 415");
    return hertz;
}

BarRange parse_bars(std::string_view text) {
    const auto parts = groups(text, R"((\d{1,6})(?:(-|\.\.|:|to)(?:(\d{1,6})|end)?)?)");
    if (parts.empty() || (!parts[3].empty() && std::stoi(parts[3]) < std::stoi(parts[1])))
        refuse(text, "a range of bars such as 12-20, 12, or 12- for the rest");
    const int first = std::stoi(parts[1]);
    if (parts[2].empty()) return {first, first};
    return {first, parts[3].empty() ? std::nullopt : std::optional(std::stoi(parts[3]))};
}

bool parse_swing(std::string_view text) {
    if (groups(text, "on|yes|true|off|no|false").empty()) refuse(text, "on or off");
    return !groups(text, "on|yes|true").empty();
}

Seconds parse_time(std::string_view text) {
    const auto parts =
        groups(text, R"((?:(?:(\d{1,3}):)?(\d{1,4})(?::|m|min))?(?=[.,]?\d)(\d{0,6})(?:[.,](\d{1,6}))?(?:s|sec)?)");
    if (parts.empty()) refuse(text, "a time such as 90 or 1:30");
    return 3600 * decimal(parts[1], "") + 60 * decimal(parts[2], "") + decimal(parts[3], parts[4]);
}

int parse_pitch(std::string_view text) {
    int pitch = -1;
    if (const auto number = groups(text, R"(\d{1,3})"); !number.empty()) pitch = std::stoi(number[0]);
    if (const auto parts = groups(text, R"(([a-g][#b]?)(\d))"); !parts.empty())
        pitch = pitch_of(*spelling_named(parts[1]), std::stoi(parts[2]));
    if (pitch < 0 || pitch > 127) refuse(text, "a pitch such as C4, Bb2 or 60");
    return pitch;
}

std::vector<int> parse_instruments(std::string_view text) {
    constexpr std::size_t most_players = 8;
    std::vector<int> programs;
    for (std::size_t from = 0; from <= text.size();) {
        const std::size_t comma = std::min(text.find(',', from), text.size());
        programs.push_back(parse_instrument(text.substr(from, comma - from)));
        from = comma + 1;
    }
    if (programs.size() > most_players) throw Error("at most eight players can be told apart");
    return programs;
}

int parse_instrument(std::string_view text) {
    std::string wanted = squeezed(text);
    std::erase(wanted, '-');
    if (wanted.ends_with("sax")) wanted += "ophone";
    constexpr auto aliases =
        std::to_array<std::pair<std::string_view, std::string_view>>({{"saxophone", "altosaxophone"},
                                                                      {"frenchhorn", "horn"},
                                                                      {"bass", "doublebass"},
                                                                      {"violoncello", "cello"},
                                                                      {"bbclarinet", "clarinet"},
                                                                      {"clarinetinbb", "clarinet"},
                                                                      {"bbtrumpet", "trumpet"},
                                                                      {"trumpetinbb", "trumpet"},
                                                                      {"horninf", "horn"},
                                                                      {"coranglais", "englishhorn"},
                                                                      {"vocals", "voice"}});
    for (const auto& [alias, name] : aliases) {
        if (wanted == alias) wanted = name;
    }
    std::string names;
    for (const InstrumentStyle& style : known_instruments()) {
        if (squeezed(style.name) == wanted) return style.program;
        names += (names.empty() ? "" : ", ") + std::string(style.name);
    }
    refuse(text, "one of these instruments: " + names);
}

}  // namespace earscore
