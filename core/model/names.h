#pragma once

// The words and numbers that JSON and TSV files use for things.

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "earscore/editing.h"
#include "earscore/error.h"
#include "earscore/notation_options.h"
#include "text/ascii.h"
#include "text/unicode.h"

namespace earscore {

constexpr std::array<std::string_view, 2> names_of(Hand) { return {"right", "left"}; }
constexpr std::array<std::string_view, 3> names_of(Role) { return {"principal", "grace", "ornament"}; }
constexpr std::array<std::string_view, 4> names_of(Ornament) {
    return {"none", "trill", "mordent", "inverted-mordent"};
}
constexpr std::array<std::string_view, 7> names_of(NoteField) {
    return {"hand", "voice", "name", "role", "position", "value", "fermata"};
}
constexpr std::array<std::string_view, 6> names_of(Dynamic) { return {"pp", "p", "mp", "mf", "f", "ff"}; }
constexpr std::array<std::string_view, 5> names_of(Clef) { return {"treble", "bass", "alto", "tenor", "treble-8"}; }
constexpr std::array<std::string_view, 3> names_of(Spanner::Kind) { return {"slur", "crescendo", "diminuendo"}; }
constexpr std::array<std::string_view, 5> names_of(ForgetHint::Kind) {
    return {"key", "shortest", "tuplets", "split", "swing"};
}
constexpr std::array<std::string_view, 3> names_of(Arrangement) { return {"as-played", "lead-sheet", "easy"}; }
constexpr std::array<std::string_view, 6> names_of(Lineup) {
    return {"piano", "solo", "singing", "ensemble", "song", "band"};
}
constexpr std::array<std::string_view, 2> names_of(Paper) { return {"a4", "letter"}; }
constexpr std::array<std::string_view, 12> names_of(MarkKind) {
    return {"pedal",    "dynamics",  "hairpins",  "staccato", "slurs", "repeats",
            "fermatas", "arpeggios", "ornaments", "lyrics",   "tempo", "chord-symbols"};
}

std::string name_of(auto value) { return std::string(names_of(value).at(static_cast<std::size_t>(value))); }

template <class Enum>
Enum named(std::string_view name) {
    const auto names = names_of(Enum{});
    const auto found = std::ranges::find(names, lower_case(name));
    if (found == names.end()) {
        throw Error("\"" + clean_text(name.substr(0, 40)) + "\" is not a word such as \"" + std::string(names[0]) +
                    "\" or \"" + std::string(names[1]) + "\"");
    }
    return static_cast<Enum>(found - names.begin());
}

/// "3", "-1/2".
std::string to_string(Fraction fraction);
Fraction fraction_named(std::string_view text);

/// Reads the name that a text begins with, such as "Bb", "f♯" or "E-flat", and leaves the text at what follows.
std::optional<int> take_spelling(std::string_view& text);

/// The spelling in a name such as "Bb4" or "F##", if it is one.
std::optional<int> spelling_named(std::string_view name);

}  // namespace earscore
