#include <algorithm>
#include <cmath>
#include <map>

#include "earscore/error.h"
#include "earscore/formats.h"
#include "earscore/settings.h"
#include "json/as_saved.h"
#include "json/json_fields.h"
#include "json/json_layout.h"
#include "model/changes.h"
#include "model/harmony.h"
#include "model/names.h"
#include "model/writable.h"
#include "numeric/indices.h"
#include "text/unicode.h"

namespace earscore {
namespace {

int part_in(const Json& item, const Transcription& transcription) {
    return whole_number_in(item, "part", 0, count(transcription.performance.parts) - 1, 0);
}

void read_note(const Json& item, const Json& file, Transcription& transcription) {
    using enum NoteField;
    const Seconds time = number_in(item, "onset", 0, latest_time);
    const Note& played = transcription.performance.notes.emplace_back(Note{
        time, number_in(item, "offset", time, latest_time), whole_number_in(item, "pitch", 0, 127),
        std::max(1, whole_number_in(item, "velocity", 0, 127, 64)), number_in(item, "confidence", 0, 1, 1),
        part_in(item, transcription),
        item.contains("id") && item["id"].is_number_unsigned() && item["id"] < 999'000'000 ? item["id"].get<NoteId>()
                                                                                           : no_id});
    WrittenNote& note = transcription.notes.emplace_back(
        WrittenNote{.id = played.id, .staff = {played.part}, .undecided = NoteFields::all()});
    const auto has = [&](const char* key, NoteField field) {
        if (item.contains(key)) note.undecided.remove({field});
        return item.contains(key);
    };
    if (has("hand", hand)) note.staff.hand = named<Hand>(item["hand"].get<std::string>());
    if (has("voice", voice)) note.voice = whole_number_in(item, "voice", 1, voices_a_staff) - 1;
    if (const auto name = spelling_named(item.value("name", ""));
        name && is_spelling_of(*name, played.pitch) && has("name", spelling))
        note.spelling = *name;
    if (has("position", onset)) note.rhythm.onset = fraction_named(option_text(item["position"]));
    if (has("value", value)) note.rhythm.value = fraction_named(option_text(item["value"]));
    if (has("role", role) || has("position", role) || has("ornament", role)) {
        note.rhythm.role = named<Role>(item.value("role", "principal"));
        note.rhythm.ornament = named<Ornament>(item.value("ornament", "none"));
    }
    if (item.contains("melody")) note.melody = item["melody"].get<bool>();
    note.fermata = item.value("fermata", false);
    // A file that has no dynamics was saved before its marks were decided, or before they were kept.
    if (file.contains("dynamics")) note.undecided.remove({fermata, marks});
    for (const Json& field : item.value("locked", Json::array()))
        note.locked.add({named<NoteField>(field.get<std::string>())});
    note.locked.remove(note.undecided);
}

BeatLocks locks_of_beat(const Json& item) {
    const Json names = item.value("locked", Json::array());
    const auto has = [&](const char* name) { return std::ranges::find(names, name) != names.end(); };
    return {has("time"), has("downbeat"), has("time_signature"), has("tempo")};
}

void read_marks(const Json& json, Transcription& transcription) {
    const auto each = [&](const char* key, auto& list, const auto& read) {
        for (const Json& item : sorted_list(json, key, "time")) {
            list.push_back(read(item));
            list.back().time = seconds_in(item, "time");
            list.back().locked = item.value("locked", false);
        }
    };
    each("keys", transcription.keys, [](const Json& item) {
        return KeyChange{.key = {whole_number_in(item, "fifths", -7, 7), item.value("mode", "") == "minor"}};
    });
    each("chords", transcription.chords,
         [](const Json& item) { return ChordChange{.label = harte_label(item.at("label").get<std::string>())}; });
    each("tempo_marks", transcription.tempi,
         [](const Json& item) { return TempoMark{.tempo = whole_number_in(item, "tempo", 1, 1'000'000'000)}; });
    each("dynamics", transcription.dynamics, [&](const Json& item) {
        return DynamicMark{.part = part_in(item, transcription),
                           .level = named<Dynamic>(item.at("level").get<std::string>())};
    });
    each("clefs", transcription.clefs, [&](const Json& item) {
        return ClefChange{.staff = {part_in(item, transcription), named<Hand>(item.value("hand", "right"))},
                          .clef = named<Clef>(item.at("clef").get<std::string>()),
                          .octave_shift = whole_number_in(item, "octave", -1, 1, 0)};
    });
    for (const Json& item : sorted_list(json, "repeats", "from"))
        transcription.repeats.push_back({seconds_in(item, "from"), seconds_in(item, "to")});
    for (const Json& item : sorted_list(json, "lyrics", "time")) {
        const std::string text = clean_text(item.at("text").get<std::string>());
        const bool goes_on = text.ends_with('-');
        transcription.lyrics.push_back(
            {seconds_in(item, "time"), text.substr(0, text.size() - (goes_on ? 1 : 0)), goes_on});
    }
    for (const Json& item : json.value("spanners", Json::array()))
        transcription.spanners.push_back(
            {named<Spanner::Kind>(item.at("kind").get<std::string>()), item.at("first"), item.at("last")});
}

void read_options(const Json& json, Transcription& transcription) {
    const Json style = json.value("style", Json::object());
    for (const auto& [name, value] : style.items()) transcription.style[name] = option_text(value);
    styled({}, transcription.style);  // throws if it cannot be read
    for (const Json& item : json.value("hints", Json::array())) {
        Settings settings;
        for (const char* name : {"shortest", "tuplets", "split", "swing"}) {
            if (item.contains(name)) set_option(settings, name, option_text(item[name]));
        }
        const Hints& given = settings.transcribe.hints;
        TimeSpan span;
        if (item.contains("from")) span.from = seconds_in(item, "from");
        if (item.contains("to")) span.to = seconds_in(item, "to");
        set_within(transcription.hints, span, [&](StandingHints& hints) {
            hints = {hints.time, given.shortest, given.tuplets, given.split, given.swing};
        });
    }
}

void read_pedal(const Json& json, Performance& performance) {
    std::map<std::optional<int>, Seconds> lifted;  // by part
    for (const Json& item : sorted_list(json, "pedal", "down")) {
        std::optional<int> part;
        if (item.contains("part")) part = whole_number_in(item, "part", 0, count(performance.parts) - 1);
        const Seconds down = std::max(seconds_in(item, "down"), lifted[part]);
        lifted[part] = std::max(down, seconds_in(item, "up"));
        performance.pedal.push_back({down, lifted[part], part});
    }
    std::ranges::stable_sort(performance.pedal, {}, &Pedal::down);
}

void read_metre(const Json& json, Transcription& transcription) {
    const JsonItems signatures = sorted_list(json, "time_signatures", "time");
    auto& beats = transcription.grid.beats;
    TimeSignature signature;
    auto next = signatures.begin();
    for (const Json& item : sorted_list(json, "beats", "time")) {
        const Seconds time = seconds_in(item, "time");
        for (; next != signatures.end() && (next == signatures.begin() || seconds_in(*next, "time") < time + 0.01);
             ++next) {
            signature = {whole_number_in(*next, "numerator", 1, 32), whole_number_in(*next, "denominator", 1, 32)};
            if (!signature.is_valid()) throw Error(to_string(signature) + " is not a time signature");
        }
        if (!beats.empty() && time <= beats.back().time) continue;
        if (item.value("doubtful", false)) transcription.doubtful_beats.push_back(count(beats));
        beats.push_back({time, item.value("downbeat", false), signature, locks_of_beat(item)});
    }
    if (beats.size() < 2) beats.clear();
    for (const Json& item : json.value("other_readings", Json::array())) {
        transcription.other_readings.push_back({parse_time_signature(item.at("time_signature").get<std::string>()),
                                                item.at("tempo"), item.at("probability")});
    }
}

Transcription read_transcription(const Json& json) {
    if (!json.is_object() || !json.contains("notes")) throw Error("not earscore's JSON: it has no \"notes\"");
    if (const Json format = json.value("format", Json(transcription_format)); format != transcription_format) {
        throw Error("JSON format " + clean_text(format.dump().substr(0, 20)) +
                    " is not known to this version of earscore");
    }
    Transcription transcription{.title = clean_text(json.value("title", "")), .swing = json.value("swing", false)};
    Performance& performance = transcription.performance;
    if (json.contains("lineup")) transcription.lineup = named<Lineup>(json.value("lineup", ""));
    if (json.contains("tuning_cents")) transcription.tuning = number_in(json, "tuning_cents", -100, 100);
    transcription.reference_pitch = number_in(json, "reference_pitch", 300, 600, transcription.reference_pitch);
    if (!json.value("parts", Json::array()).empty()) performance.parts.clear();
    for (const Json& item : json.value("parts", Json::array())) {
        performance.parts.push_back({whole_number_in(item, "program", 0, 127), clean_text(item.value("name", ""))});
    }
    for (const Json& item : sorted_list(json, "notes", "onset")) read_note(item, json, transcription);
    read_pedal(json, performance);
    for (const Json& item : sorted_list(json, "bends", "time"))
        transcription.bends.push_back(
            {seconds_in(item, "time"), number_in(item, "cents", -200, 200), part_in(item, transcription)});
    read_metre(json, transcription);
    read_marks(json, transcription);
    read_options(json, transcription);
    find_hand_edits(json.value("as_saved", Json::object()), transcription);
    return transcription;
}

}  // namespace

Transcription from_json(std::string_view text) {
    try {
        return read_transcription(parse_json(text));
    } catch (const Json::exception& error) {
        refuse_json(error);
    }
}

}  // namespace earscore
