#include "model/instruments.h"

#include <algorithm>
#include <array>
#include <cctype>

namespace earscore {
namespace {

using enum Clef;

constexpr Transposition octave_down{.semitones = -12};
constexpr Transposition octave_up{.semitones = 12};
constexpr Transposition in_b_flat{.semitones = -2, .fifths = -2};
constexpr Transposition in_f{.semitones = -7, .fifths = -1};

constexpr auto instruments = std::to_array<InstrumentStyle>({
    {"Piano", 0, 0, 127, true, 2},
    {"Electric piano", 4, 0, 127, true, 2},
    {"Harpsichord", 6, 0, 127, true, 2},
    {"Vibraphone", 11, 48, 96, true},
    {"Marimba", 12, 36, 96, true, 2},
    {"Organ", 19, 0, 127, true, 2},
    {"Accordion", 21, 0, 127, true, 2},
    {"Harmonica", 22, 48, 100, true},
    {"Guitar", 24, 36, 88, true, 1, treble_octave_down, treble_octave_down},
    {"Electric guitar", 27, 33, 90, true, 1, treble_octave_down, treble_octave_down},
    {"Bass guitar", 33, 21, 72, true, 1, bass, bass, octave_down},
    {"Violin", 40, 54, 108, true},
    {"Viola", 41, 47, 96, true, 1, alto},
    {"Cello", 42, 34, 88, true, 1, bass, tenor},
    {"Double bass", 43, 22, 74, true, 1, bass, tenor, octave_down},
    {"Harp", 46, 0, 127, true, 2},
    {"Strings", 48, 0, 127, true, 1, bass},
    {"Choir", 52, 0, 127, true, 1, bass},
    {"Voice", 53, 33, 91, false, 1, bass},
    {"Trumpet", 56, 51, 91, false, 1, treble, treble, in_b_flat},
    {"Trombone", 57, 28, 79, false, 1, bass, tenor},
    {"Tuba", 58, 21, 69, false, 1, bass, bass},
    {"Horn", 60, 33, 79, false, 1, treble, treble, in_f},
    {"Soprano saxophone", 64, 55, 93, false, 1, treble, treble, in_b_flat},
    {"Alto saxophone", 65, 48, 87, false, 1, treble, treble, {.semitones = -9, .fifths = -3}},
    {"Tenor saxophone", 66, 43, 82, false, 1, treble, treble, {.semitones = -14, .fifths = -2}},
    {"Baritone saxophone", 67, 35, 75, false, 1, treble, treble, {.semitones = -21, .fifths = -3}},
    {"Oboe", 68, 57, 94, false},
    {"English horn", 69, 51, 86, false, 1, treble, treble, in_f},
    {"Bassoon", 70, 33, 78, false, 1, bass, tenor},
    {"Clarinet", 71, 48, 96, false, 1, treble, treble, in_b_flat},
    {"Piccolo", 72, 72, 108, false, 1, treble, treble, octave_up},
    {"Flute", 73, 58, 99, false},
    {"Recorder", 74, 52, 101, false},
});

/// A program that is written like one of those, under a name of its own.
struct Relative {
    int program = 0;
    std::string_view name;
    int like = 0;
};

constexpr auto relatives = std::to_array<Relative>({{1, "Piano", 0},
                                                    {2, "Piano", 0},
                                                    {3, "Piano", 0},
                                                    {5, "Electric piano", 4},
                                                    {7, "Clavinet", 6},
                                                    {16, "Organ", 19},
                                                    {17, "Organ", 19},
                                                    {18, "Organ", 19},
                                                    {20, "Organ", 19},
                                                    {23, "Bandoneon", 21},
                                                    {25, "Guitar", 24},
                                                    {26, "Electric guitar", 27},
                                                    {28, "Electric guitar", 27},
                                                    {29, "Electric guitar", 27},
                                                    {30, "Electric guitar", 27},
                                                    {31, "Electric guitar", 27},
                                                    {32, "Acoustic bass", 33},
                                                    {34, "Bass guitar", 33},
                                                    {35, "Fretless bass", 33},
                                                    {36, "Bass guitar", 33},
                                                    {37, "Bass guitar", 33},
                                                    {38, "Synth bass", 33},
                                                    {39, "Synth bass", 33},
                                                    {59, "Muted trumpet", 56},
                                                    {105, "Banjo", 24},
                                                    {110, "Fiddle", 40}});

constexpr auto bells_and_bars = std::to_array<InstrumentStyle>({
    {"Celesta", 8, 0, 127, true, 2, treble, treble, octave_up},
    {"Glockenspiel", 9, 0, 127, true, 1, treble, bass, {.semitones = 24}},
    {"Xylophone", 13, 0, 127, true, 1, treble, bass, octave_up},
    {"Tubular bells", 14, 0, 127, true, 1, treble, bass},
});

/// These have one staff, in the bass or the treble clef as their notes lie.
constexpr auto other_names = std::to_array<std::pair<int, std::string_view>>({{10, "Music box"},
                                                                              {15, "Dulcimer"},
                                                                              {44, "Tremolo strings"},
                                                                              {45, "Pizzicato strings"},
                                                                              {47, "Timpani"},
                                                                              {49, "Strings"},
                                                                              {50, "Synth strings"},
                                                                              {51, "Synth strings"},
                                                                              {54, "Synth voice"},
                                                                              {55, "Orchestra hit"},
                                                                              {61, "Brass section"},
                                                                              {62, "Synth brass"},
                                                                              {63, "Synth brass"},
                                                                              {75, "Pan flute"},
                                                                              {76, "Blown bottle"},
                                                                              {77, "Shakuhachi"},
                                                                              {78, "Whistle"},
                                                                              {79, "Ocarina"},
                                                                              {80, "Square lead"},
                                                                              {81, "Sawtooth lead"},
                                                                              {82, "Calliope lead"},
                                                                              {83, "Chiff lead"},
                                                                              {84, "Charang lead"},
                                                                              {85, "Voice lead"},
                                                                              {86, "Fifths lead"},
                                                                              {87, "Bass and lead"},
                                                                              {88, "New age pad"},
                                                                              {89, "Warm pad"},
                                                                              {90, "Polysynth pad"},
                                                                              {91, "Choir pad"},
                                                                              {92, "Bowed pad"},
                                                                              {93, "Metallic pad"},
                                                                              {94, "Halo pad"},
                                                                              {95, "Sweep pad"},
                                                                              {96, "Rain"},
                                                                              {97, "Soundtrack"},
                                                                              {98, "Crystal"},
                                                                              {99, "Atmosphere"},
                                                                              {100, "Brightness"},
                                                                              {101, "Goblins"},
                                                                              {102, "Echoes"},
                                                                              {103, "Sci-fi"},
                                                                              {104, "Sitar"},
                                                                              {106, "Shamisen"},
                                                                              {107, "Koto"},
                                                                              {108, "Kalimba"},
                                                                              {109, "Bagpipe"},
                                                                              {111, "Shehnai"},
                                                                              {112, "Tinkle bell"},
                                                                              {113, "Agogo"},
                                                                              {114, "Steel drums"},
                                                                              {115, "Woodblock"},
                                                                              {116, "Taiko drum"},
                                                                              {117, "Melodic tom"},
                                                                              {118, "Synth drum"},
                                                                              {119, "Reverse cymbal"},
                                                                              {120, "Guitar fret noise"},
                                                                              {121, "Breath noise"},
                                                                              {122, "Seashore"},
                                                                              {123, "Bird tweet"},
                                                                              {124, "Telephone ring"},
                                                                              {125, "Helicopter"},
                                                                              {126, "Applause"},
                                                                              {127, "Gunshot"}});
static_assert(instruments.size() + relatives.size() + bells_and_bars.size() + other_names.size() == 128);

constexpr auto styles = [] {
    std::array<InstrumentStyle, 128> all{};
    for (const InstrumentStyle& style : instruments) all.at(style.program) = style;
    for (const InstrumentStyle& style : bells_and_bars) all.at(style.program) = style;
    for (const auto& [program, name] : other_names) all.at(program) = {.name = name, .program = program, .clef = bass};
    for (const auto& [program, name, like] : relatives) {
        all.at(program) = all.at(like);
        all.at(program).name = name;
        all.at(program).program = program;
    }
    return all;
}();
static_assert(std::ranges::none_of(styles, &std::string_view::empty, &InstrumentStyle::name));

/// What follows a word, or its plural, at the start of a name in any case.
std::optional<std::string_view> after_word(std::string_view name, std::string_view word) {
    const auto lower = [](unsigned char letter) { return std::tolower(letter); };
    if (!std::ranges::equal(name.substr(0, word.size()), word, {}, lower, lower)) return std::nullopt;
    name.remove_prefix(word.size());
    if (!name.empty() && lower(name.front()) == 's') name.remove_prefix(1);
    return !name.empty() && std::islower(lower(name.front())) != 0 ? std::nullopt : std::optional(name);
}

constexpr int tremolo = 44;
constexpr int pizzicato = 45;
constexpr int muted = 59;

}  // namespace

std::span<const InstrumentStyle> known_instruments() { return instruments; }

InstrumentStyle style_of(int program) { return styles.at(std::clamp(program, 0, 127)); }

void number_equal_parts(std::vector<Part>& parts) {
    for (auto part = parts.begin(); part != parts.end(); ++part) {
        const std::string plain(style_of(part->program).name);
        const bool is_numbered = part->name.starts_with(plain + " ") &&
                                 part->name.find_first_not_of("0123456789", plain.size() + 1) == std::string::npos;
        if (!part->name.empty() && part->name != plain && !is_numbered) continue;
        const auto number = std::ranges::count(parts.begin(), part + 1, part->program, &Part::program);
        const bool is_alone = std::ranges::count(parts, part->program, &Part::program) == 1;
        part->name = is_alone ? "" : plain + " " + std::to_string(number);
    }
}

std::optional<int> program_named(std::string_view part_name) {
    for (const InstrumentStyle& style : instruments) {
        // Programs that number their lines call them "Voice 1" and so on, whoever plays them.
        if (style.name != "Voice" && after_word(part_name, style.name)) return style.program;
    }
    return std::nullopt;
}

std::optional<Clef> clef_of_singer(std::string_view part_name) {
    constexpr auto voices = std::to_array<std::pair<std::string_view, Clef>>({{"soprano", treble},
                                                                              {"sopran", treble},
                                                                              {"mezzo-soprano", treble},
                                                                              {"mezzo", treble},
                                                                              {"alto", treble},
                                                                              {"alt", treble},
                                                                              {"contralto", treble},
                                                                              {"tenor", treble_octave_down},
                                                                              {"baritone", bass},
                                                                              {"bass", bass}});
    for (const auto& [voice, clef] : voices) {
        const auto rest = after_word(part_name, voice);
        if (rest && rest->find_first_not_of(" .0123456789IV") == std::string_view::npos) return clef;
    }
    return std::nullopt;
}

bool is_a_technique(int program) { return program == tremolo || program == pizzicato || program == muted; }

bool is_one_instrument(int program, int other) {
    const auto both_within = [&](int first, int last) {
        return std::min(program, other) >= first && std::max(program, other) <= last;
    };
    const bool guitars = both_within(24, 31) || both_within(32, 39);
    const bool strings_or_brass = both_within(40, 51) || both_within(56, 61);
    return style_of(program).name == style_of(other).name || guitars ||
           (strings_or_brass && (is_a_technique(program) || is_a_technique(other)));
}

}  // namespace earscore
