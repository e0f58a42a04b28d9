#include "model/harmony.h"

#include <array>

#include "model/names.h"
#include "numeric/indices.h"
#include "text/pattern.h"

namespace earscore {
namespace {

constexpr auto kinds = std::to_array<ChordKind>({
    {"maj", "major", "  M maj ", 0b000010010001},
    {"min", "minor", " m min mi - ", 0b000010001001},
    {"7", "dominant", " 7 ", 0b010010010001},
    {"min7", "minor-seventh", " m7 min7 mi7 -7 ", 0b010010001001},
    {"maj7", "major-seventh", " maj7 M7 Maj7 ma7 Δ Δ7 ", 0b100010010001},
    {"dim", "diminished", " dim ° o ", 0b000001001001},
    {"dim7", "diminished-seventh", " dim7 °7 o7 ", 0b001001001001},
    {"hdim7", "half-diminished", " m7b5 m7♭5 m7(b5) ø ø7 ", 0b010001001001},
    {"aug", "augmented", " aug + ", 0b000100010001},
    {"sus4", "suspended-fourth", " sus4 sus ", 0b000010100001},
    {"sus2", "suspended-second", " sus2 ", 0b000010000101},
    {"maj6", "major-sixth", " 6 ", 0b001010010001},
    {"min6", "minor-sixth", " m6 min6 -6 ", 0b001010001001},
    {"minmaj7", "major-minor", " mM7 mmaj7 m(maj7) ", 0b100010001001},
    {"9", "dominant-ninth", " 9 ", 0b010010010101},
    {"maj9", "major-ninth", " maj9 M9 ", 0b100010010101},
    {"min9", "minor-ninth", " m9 min9 -9 ", 0b010010001101},
    {"11", "dominant-11th", " 11 ", 0b010010110101},
    {"min11", "minor-11th", " m11 min11 ", 0b010010101101},
    {"13", "dominant-13th", " 13 ", 0b011010010101},
    {"5", "power", " 5 ", 0b000010000001},
});

/// Harte's added and omitted tones, in brackets, are not printed.
const ChordKind* kind_named(std::string_view name) {
    const bool is_harte = name.starts_with(':');
    const auto kind = std::ranges::find_if(kinds, [&](const ChordKind& one) {
        return is_harte ? one.harte == name.substr(1, name.find('(') - 1)
                        : one.typed.find(" " + std::string(name) + " ") != std::string_view::npos;
    });
    return kind == kinds.end() ? nullptr : &*kind;
}

/// From a note's name, or a degree such as "b7".
std::optional<int> bass_named(std::string_view name, int root) {
    const std::string text(name.substr(0, 8));
    if (std::smatch parts; std::regex_match(text, parts, pattern_of("([b#]{0,2})([1-9]|1[0-3])"))) {
        const auto letter = static_cast<char>('A' + (std::stoi(parts[2]) + 1) % 7);
        return root + spelling_named(letter + parts[1].str()).value_or(0);
    }
    const std::optional<int> spelling = take_spelling(name);
    return name.empty() ? spelling : std::nullopt;
}

}  // namespace

std::span<const ChordKind> chord_kinds() { return kinds; }

std::optional<Harmony> parse_harmony(std::string_view label) {
    std::string_view rest = trimmed(label, " ");
    if (rest == "N" || rest == "X" || rest == "N.C." || rest == "NC" || rest.empty()) return std::nullopt;
    const std::optional<int> root = take_spelling(rest);
    const std::size_t slash = std::min(rest.size(), rest.find('/'));
    const ChordKind* kind = kind_named(trimmed(rest.substr(0, slash), " "));
    const std::optional<int> bass = slash == rest.size() ? root : bass_named(rest.substr(slash + 1), root.value_or(0));
    if (!root || !kind || !bass || std::abs(alteration_of(*bass)) > 2)
        throw Error("\"" + clean_text(label.substr(0, 40)) + "\" is not a chord such as C, F#m7, Bb/D or Bb:maj7/3");
    return Harmony{*root, kind, bass == root ? std::nullopt : bass};
}

std::string label_of(const std::optional<Harmony>& harmony) {
    if (!harmony) return "N";
    std::string label = spelling_name(harmony->root) + ":" + std::string(harmony->kind->harte);
    if (!harmony->bass) return label;
    // In C major a note's letter gives its degree, and its signs are the degree's.
    const std::string in_c = spelling_name(*harmony->bass - harmony->root);
    return label + "/" + in_c.substr(1) + std::to_string(modulo(in_c.front() - 'C', 7) + 1);
}

std::string harte_label(std::string_view label) {
    const std::optional<Harmony> harmony = parse_harmony(label);
    return label.find(':') == std::string_view::npos ? label_of(harmony) : clean_text(label);
}

}  // namespace earscore
