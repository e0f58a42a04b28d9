#include "json/edit_reader.h"

#include <map>

#include "earscore/settings.h"
#include "json/json_fields.h"
#include "model/names.h"

namespace earscore {
namespace {

constexpr int highest_number = 999'999'999;

std::string text_in(const Json& json, const char* key) {
    if (!json.contains(key)) throw Error("the edit needs \"" + std::string(key) + "\"");
    return option_text(json[key]);
}

NoteIdList notes_in(const Json& json) {
    const auto is_id = [](const Json& id) { return id.is_number_unsigned() && id <= highest_number; };
    if (!json.contains("notes") || !json["notes"].is_array() || !std::ranges::all_of(json["notes"], is_id))
        throw Error("\"notes\" must be a list of ids");
    return json["notes"];
}

std::optional<BarRange> bars_in(const Json& json) {
    return json.contains("bars") ? std::optional(parse_bars(text_in(json, "bars"))) : std::nullopt;
}

Edit read_addition(const Json& json) {
    if (json.contains("beside")) return AddThird{whole_number_in(json, "beside", 0, highest_number)};
    AddNote note{number_in(json, "onset", 0, longest_input), parse_pitch(text_in(json, "pitch"))};
    if (json.contains("offset")) note.offset = number_in(json, "offset", note.onset, latest_time);
    if (json.contains("part")) note.part = whole_number_in(json, "part", 0, highest_number);
    return note;
}

Edit read_move(const Json& json) {
    return MoveNotes{notes_in(json), whole_number_in(json, "semitones", -127, 127, 0),
                     number_in(json, "seconds", -longest_input, longest_input, 0),
                     json.contains("beats") ? fraction_named(text_in(json, "beats")) : 0};
}

Edit read_hand(const Json& json) {
    return SetHand{notes_in(json),
                   json.contains("hand") ? std::optional(named<Hand>(text_in(json, "hand"))) : std::nullopt};
}

Edit read_change_of_part(const Json& json) {
    if (json.contains("part") == json.contains("instrument")) throw Error(R"(the edit needs "part" or "instrument")");
    if (json.contains("part")) return MoveToPart{notes_in(json), whole_number_in(json, "part", 0, highest_number)};
    return MoveToPart{.notes = notes_in(json), .new_program = parse_instrument(text_in(json, "instrument"))};
}

Edit read_instrument(const Json& json) {
    return SetInstrument{whole_number_in(json, "part", 0, highest_number, 0),
                         parse_instrument(text_in(json, "instrument"))};
}

Edit read_spelling(const Json& json) {
    SetSpelling edit{notes_in(json)};
    if (!json.contains("name")) return edit;
    edit.spelling = spelling_named(text_in(json, "name"));
    if (!edit.spelling) throw Error("\"name\" must be a note's, such as Bb or F#");
    return edit;
}

Edit read_hints(const Json& json) {
    Settings settings;
    const auto options = transcription_options();
    for (const auto& [name, value] : json.items()) {
        if (name == "edit" || name == "taps") continue;
        const auto option = std::ranges::find(options, name, &Option::name);
        if (option == options.end() || option->group != "Hints" || name == "from" || name == "to")
            throw Error("\"" + clean_text(name.substr(0, 40)) + "\" is not a hint");
        set_option(settings, name, option_text(value));
    }
    Hints& hints = settings.transcribe.hints;
    for (const Json& tap : json.value("taps", Json::array()))
        hints.taps.push_back({seconds_in(tap, "time"), tap.value("downbeat", false)});
    return hints;
}

Edit read_style(const Json& json) {
    SetStyle edit;
    for (const auto& [name, value] : json.items()) {
        if (name != "edit") edit.style[name] = option_text(value);
    }
    return edit;
}

struct EditKind {
    std::string_view name;
    std::string_view keys;  // between spaces; none if they are options
    Edit (*read)(const Json& json);
};

constexpr auto edit_kinds = std::to_array<EditKind>({
    {"add", " onset offset pitch part beside ", read_addition},
    {"delete", " notes ", [](const Json& json) -> Edit { return DeleteNotes{notes_in(json)}; }},
    {"move", " notes semitones seconds beats ", read_move},
    {"hand", " notes hand ", read_hand},
    {"part", " notes part instrument ", read_change_of_part},
    {"instrument", " part instrument ", read_instrument},
    {"voice", " notes voice ",
     [](const Json& json) -> Edit {
         return SetVoice{notes_in(json), whole_number_in(json, "voice", 1, voices_a_staff) - 1};
     }},
    {"value", " notes quarters ",
     [](const Json& json) -> Edit { return SetValue{notes_in(json), fraction_named(text_in(json, "quarters"))}; }},
    {"spell", " notes name ", read_spelling},
    {"melody", " notes ", [](const Json& json) -> Edit { return ToggleMelody{notes_in(json)}; }},
    {"spanner", " notes kind ",
     [](const Json& json) -> Edit {
         return ToggleSpanner{named<Spanner::Kind>(text_in(json, "kind")), notes_in(json)};
     }},
    {"chord", " time label ",
     [](const Json& json) -> Edit { return SetChord{seconds_in(json, "time"), text_in(json, "label")}; }},
    {"hints", "", read_hints},
    {"forget", " hint bars ",
     [](const Json& json) -> Edit {
         return ForgetHint{named<ForgetHint::Kind>(text_in(json, "hint")), bars_in(json)};
     }},
    {"halve", " bars ",
     [](const Json& json) -> Edit { return ScaleTempo{ScaleTempo::Direction::halve, bars_in(json)}; }},
    {"double", " bars ",
     [](const Json& json) -> Edit { return ScaleTempo{ScaleTempo::Direction::twice, bars_in(json)}; }},
    {"bar-lines", " bar beats ",
     [](const Json& json) -> Edit {
         return MoveBarLines{whole_number_in(json, "bar", 0, most_bars), whole_number_in(json, "beats", -32, 32)};
     }},
    {"repeat", " bars ", [](const Json& json) -> Edit { return ToggleRepeat{parse_bars(text_in(json, "bars"))}; }},
    {"title", " title ", [](const Json& json) -> Edit { return SetTitle{text_in(json, "title")}; }},
    {"style", "", read_style},
});

}  // namespace

Edit read_edit(const Json& json) {
    try {
        const std::string name = json.is_object() ? json.value("edit", "") : "";
        const auto kind = std::ranges::find(edit_kinds, name, &EditKind::name);
        if (kind == edit_kinds.end()) {
            std::string names;
            for (const EditKind& known : edit_kinds) names += (names.empty() ? "" : ", ") + std::string(known.name);
            throw Error("\"edit\" must be one of " + names);
        }
        for (const auto& [key, value] : json.items()) {
            if (key != "edit" && !kind->keys.empty() && kind->keys.find(" " + key + " ") == std::string_view::npos)
                throw Error("the edit \"" + name + "\" takes no \"" + clean_text(key.substr(0, 40)) + "\"");
        }
        return kind->read(json);
    } catch (const Json::exception& error) {
        refuse_json(error);
    }
}

Edit parse_edit(std::string_view json) { return read_edit(parse_json(json)); }

}  // namespace earscore
