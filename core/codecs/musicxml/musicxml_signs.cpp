#include "musicxml/musicxml_signs.h"

#include "model/harmony.h"
#include "model/names.h"

namespace earscore {
namespace {

/// A kind that earscore does not know is taken for its triad.
std::optional<Harmony> harmony_in(pugi::xml_node element, int fifths) {
    const auto spelling_in = [&](const std::string& role) -> std::optional<int> {
        const pugi::xml_node note = element.child(role.c_str());
        const std::optional<int> step = spelling_named(note.child_value((role + "-step").c_str()));
        if (!step) return std::nullopt;
        const int spelling =
            *step + 7 * std::clamp(note.child((role + "-alter").c_str()).text().as_int(), -1, 1) + fifths;
        return std::abs(alteration_of(spelling)) > 1 ? nearest_spelling(pitch_class_of(spelling), 2) : spelling;
    };
    const std::optional<int> root = spelling_in("root");
    const std::string_view name = element.child_value("kind");
    if (!root || name == "none") return std::nullopt;
    const auto kinds = chord_kinds();
    const auto kind = std::ranges::find(kinds, name, &ChordKind::musicxml);
    Harmony harmony{*root, kind != kinds.end() ? &*kind : &kinds[name.starts_with("minor") ? 1 : 0],
                    spelling_in("bass")};
    if (harmony.bass == root || std::abs(harmony.bass.value_or(*root) - *root) > 12) harmony.bass.reset();
    return harmony;
}

}  // namespace

void read_note_signs(pugi::xml_node element, ScoreNote& note) {
    note.staff = std::clamp(element.child("staff").text().as_int(1), 1, 8) - 1;
    note.voice = element.child("voice").text().as_int();
    Articulation& marks = note.articulation;
    for (const pugi::xml_node notations : element.children("notations")) {
        const auto has = [&](const char* path) { return !notations.first_element_by_path(path).empty(); };
        marks.staccato |= has("articulations/staccato") || has("articulations/staccatissimo");
        marks.arpeggio |= has("arpeggiate");
        marks.fermata |= has("fermata");
        marks.slur_begins |= !notations.find_child_by_attribute("slur", "type", "start").empty();
        marks.slur_ends |= !notations.find_child_by_attribute("slur", "type", "stop").empty();
        if (has("ornaments/trill-mark")) marks.ornament = Ornament::trill;
        if (has("ornaments/mordent")) marks.ornament = Ornament::mordent;
        if (has("ornaments/inverted-mordent")) marks.ornament = Ornament::inverted_mordent;
    }
    const pugi::xml_node lyric = element.child("lyric");
    if (lyric.empty()) return;
    const std::string_view place = lyric.child_value("syllabic");
    note.lyric = {0, clean_text(lyric.child_value("text")), place == "begin" || place == "middle"};
}

std::vector<ScoreSign> signs_in(pugi::xml_node element, int fifths) {
    using enum ScoreSign::Kind;
    if (std::string_view(element.name()) == "harmony")
        return {{.kind = chord, .text = label_of(harmony_in(element, fifths))}};
    std::vector<ScoreSign> signs;
    if (!element.first_element_by_path("sound/swing/first").empty() ||
        !element.first_element_by_path("swing/first").empty())
        signs.push_back({.kind = swing});
    for (const pugi::xml_node type : element.children("direction-type")) {
        if (const std::string_view level = type.child("dynamics").first_child().name(); !level.empty()) {
            const std::string_view nearest_level = level.starts_with("ppp")   ? "pp"
                                                   : level.starts_with("fff") ? "ff"
                                                                              : level;
            if (std::ranges::count(names_of(Dynamic{}), nearest_level) > 0)
                signs.push_back({.kind = dynamic, .text = std::string(nearest_level)});
        }
        const std::string_view pedal = type.child("pedal").attribute("type").value();
        if (pedal == "stop" || pedal == "change") signs.push_back({.kind = pedal_up});
        if (pedal == "start" || pedal == "change") signs.push_back({.kind = pedal_down});
        const std::string_view wedge = type.child("wedge").attribute("type").value();
        if (wedge == "crescendo" || wedge == "diminuendo" || wedge == "stop")
            signs.push_back({.kind = wedge == "stop" ? hairpin_end : wedge == "crescendo" ? crescendo : diminuendo});
    }
    return signs;
}

}  // namespace earscore
