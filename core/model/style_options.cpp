#include "model/style_options.h"

#include <fmt/format.h>

#include <cmath>

#include "earscore/hints.h"
#include "model/names.h"
#include "numeric/indices.h"
#include "text/numbers.h"
#include "text/pattern.h"

namespace earscore {
namespace {

[[noreturn]] void refuse_option(std::string_view text, const std::string& expected) {
    throw Error("\"" + clean_text(text.substr(0, 60)) + "\" is not " + expected);
}

/// In lower case, without spaces or hyphens.
std::string letters_of(std::string_view text) {
    std::string letters = lower_case(text);
    std::erase_if(letters, [](char letter) { return letter == ' ' || letter == '-' || letter == '_'; });
    return letters;
}

std::vector<std::string> words_of(std::string_view text) {
    const std::string plain(text.substr(0, 400));
    return {std::sregex_token_iterator(plain.begin(), plain.end(), pattern_of("[^, ;]+")), {}};
}

}  // namespace

Arrangement parse_arrangement(std::string_view text) {
    const std::string wanted = letters_of(text);
    for (const Arrangement kind : {Arrangement::as_played, Arrangement::lead_sheet, Arrangement::easy}) {
        if (letters_of(name_of(kind)) == wanted) return kind;
    }
    refuse_option(text, "as-played, lead-sheet or easy");
}

Paper parse_paper(std::string_view text) {
    const std::string wanted = letters_of(text);
    if (wanted != "a4" && wanted != "letter" && wanted != "usletter") refuse_option(text, "A4 or letter");
    return wanted == "a4" ? Paper::a4 : Paper::letter;
}

double parse_staff_size(std::string_view text) {
    const std::optional<double> size = to_number(trimmed(text, " mM"));
    if (!size || *size < 4 || *size > 9.5) refuse_option(text, "a staff's height from 4 to 9.5 mm");
    return *size;
}

std::vector<MarkKind> parse_mark_kinds(std::string_view text) {
    const auto singular = [](std::string_view name) {
        const std::string letters = letters_of(name);
        return letters.substr(0, letters.size() - (letters.ends_with('s') ? 1 : 0));
    };
    const auto names = names_of(MarkKind{});
    std::vector<MarkKind> kinds;
    for (const std::string& word : words_of(text)) {
        if (letters_of(word) == "none") continue;
        const auto name =
            std::ranges::find(names, singular(word) == "chord" ? "chordsymbol" : singular(word), singular);
        if (name == names.end()) refuse_option(word, fmt::format("one of {}", fmt::join(names, ", ")));
        kinds.push_back(static_cast<MarkKind>(name - names.begin()));
    }
    return kinds;
}

std::vector<int> parse_tuning(std::string_view text) {
    constexpr int most_strings = 8;
    const std::string name = letters_of(text);
    if (name == "standard") return {};
    if (name == "dropd") return {38, 45, 50, 55, 59, 64};
    if (name == "openg") return {38, 43, 50, 55, 59, 62};
    const std::string plain(text.substr(0, 80));
    const std::regex& one_string = pattern_of(R"([ ,-]*([A-Ga-g](?:#|♯|♭|b(?![0-9]))?|[A-G]b)([0-9])?)");
    std::vector<int> pitches;
    auto at = plain.cbegin();
    for (std::smatch parts;
         std::regex_search(at, plain.cend(), parts, one_string, std::regex_constants::match_continuous);
         at = parts[0].second) {
        const int spelling = *spelling_named(parts[1].str());
        // Without an octave, it is the next such note up; the first is near the guitar's low E.
        const int below = pitches.empty() ? 33 : pitches.back();
        pitches.push_back(parts[2].matched ? pitch_of(spelling, std::stoi(parts[2]))
                                           : below + 1 + modulo(pitch_class_of(spelling) - below - 1, 12));
    }
    if (at != plain.cend() || pitches.size() < 3 || pitches.size() > most_strings)
        refuse_option(text, "a tuning such as \"E2 A2 D3 G3 B3 E4\", DADGAD or drop-d");
    return pitches;
}

int parse_tonic(std::string_view text) {
    const Key key = parse_key(text);
    return key.fifths + (key.minor ? 3 : 0);
}

int parse_count(std::string_view text, int most) {
    const std::optional<double> number = to_number(text);
    if (!number || *number < 0 || *number > most || *number != std::floor(*number))
        refuse_option(text, fmt::format("a whole number from 0 to {}", most));
    return static_cast<int>(*number);
}

void set_transposition(NotationOptions& options, std::string_view text) {
    const std::string plain(trimmed(text.substr(0, 20), " "));
    std::smatch parts;
    if (!std::regex_match(plain, parts, pattern_of(R"((?:(-|−|–)|\+)? ?([PMmAd])?(\d\d?))")) ||
        std::stoi(parts[3]) > (parts[2].matched ? 15 : 48))
        refuse_option(text, "a number of semitones such as -2, or an interval such as M2, -m3 or P5");
    const int sign = parts[1].matched ? -1 : 1;
    const int number = std::stoi(parts[3]);
    options.transpose = sign * number;
    options.transpose_fifths.reset();
    if (!parts[2].matched) return;
    const int degree = modulo(number - 1, 7);
    const int major = spelling_of(static_cast<char>('A' + (degree + 2) % 7), 0);
    const bool is_perfect = std::abs(major) <= 1;
    const char quality = *parts[2].first;
    if (number == 0 || (is_perfect ? quality == 'M' || quality == 'm' : quality == 'P'))
        refuse_option(text, "an interval: fourths, fifths and octaves are P, and the others M or m");
    const int fifths = major + 7 * (quality == 'A'   ? 1
                                    : quality == 'm' ? -1
                                    : quality == 'd' ? (is_perfect ? -1 : -2)
                                                     : 0);
    options.transpose = sign * pitch_of(fifths, (number - 1) / 7 - 1);
    options.transpose_fifths = sign * fifths;
}

}  // namespace earscore
