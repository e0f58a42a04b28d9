#include <algorithm>
#include <cmath>
#include <functional>
#include <map>

#include "earscore/error.h"
#include "earscore/formats.h"
#include "json/json_layout.h"
#include "model/names.h"
#include "numeric/indices.h"
#include "numeric/rounding.h"
#include "text/unicode.h"

namespace earscore {
namespace {

constexpr int format_version = 1;
constexpr Seconds latest_time = 1e7;

Json note_to_json(const Transcription& transcription, int index) {
    const Note& note = transcription.performance.notes[index];
    const NoteRhythm& rhythm = transcription.rhythms[index];
    Json json{{"onset", to_microseconds(note.onset)},
              {"offset", to_microseconds(note.offset)},
              {"pitch", note.pitch},
              {"velocity", note.velocity},
              {"confidence", to_thousandths(note.confidence)},
              {"hand", name_of(transcription.hands[index])},
              {"name", note_name(note.pitch, transcription.spellings[index])},
              {"position", to_string(rhythm.onset)},
              {"value", to_string(rhythm.value)}};
    if (rhythm.role != Role::principal) json["role"] = name_of(rhythm.role);
    if (rhythm.ornament != Ornament::none) json["ornament"] = name_of(rhythm.ornament);
    if (note.part != 0) json["part"] = note.part;
    return json;
}

void add_metre(const Transcription& transcription, Json& json) {
    const auto& beats = transcription.grid.beats;
    for (int i = 0; i < count(beats); ++i) {
        const Beat& beat = beats[i];
        json["beats"].push_back({{"time", to_microseconds(beat.time)}, {"downbeat", beat.downbeat}});
        if (std::ranges::binary_search(transcription.doubtful_beats, i)) json["beats"].back()["doubtful"] = true;
    }
    for (int i = 0; i < count(beats); ++i) {
        const TimeSignature signature = beats[i].signature;
        if (i > 0 && signature == beats[i - 1].signature) continue;
        json["time_signatures"].push_back({{"time", i == 0 ? 0 : to_microseconds(beats[i].time)},
                                           {"numerator", signature.numerator},
                                           {"denominator", signature.denominator}});
    }
    json["other_readings"] = Json::array();
    for (const Reading& reading : transcription.other_readings) {
        json["other_readings"].push_back({{"time_signature", to_string(reading.signature)},
                                          {"tempo", reading.tempo},
                                          {"probability", to_thousandths(reading.probability)}});
    }
    json["doubtful_bars"] = doubtful_bars(transcription);
}

double number_in(const Json& item, const char* key, double low, double high, std::optional<double> otherwise = {}) {
    if (otherwise && !item.contains(key)) return *otherwise;
    if (!item.contains(key) || !item[key].is_number() || item[key] < low || item[key] > high) {
        throw Error("\"" + std::string(key) + "\" must be a number from " + Json(std::llround(low)).dump() + " to " +
                    Json(std::llround(high)).dump() + " in " + clean_text(item.dump().substr(0, 80)));
    }
    return item[key];
}

Seconds time_in(const Json& item, const char* key) { return number_in(item, key, -10, latest_time); }

using Items = std::vector<std::reference_wrapper<const Json>>;

Items sorted_list(const Json& json, const char* key, const char* time) {
    if (!json.contains(key)) return {};
    if (!json[key].is_array()) throw Error("\"" + std::string(key) + "\" must be a list");
    const auto& list = json[key].get_ref<const Json::array_t&>();
    Items items(list.begin(), list.end());
    const auto place = [&](const Json& item) { return std::pair(time_in(item, time), item.value("pitch", 0.0)); };
    if (!std::ranges::is_sorted(items, {}, place)) std::ranges::stable_sort(items, {}, place);
    return items;
}

void read_note(const Json& item, Transcription& transcription) {
    const Seconds onset = number_in(item, "onset", 0, latest_time);
    const Note note{onset,
                    number_in(item, "offset", onset, latest_time),
                    nearest(number_in(item, "pitch", 0, 127)),
                    std::max(1, nearest(number_in(item, "velocity", 0, 127, 64))),
                    number_in(item, "confidence", 0, 1, 1),
                    nearest(number_in(item, "part", 0, count(transcription.performance.parts) - 1, 0))};
    transcription.performance.notes.push_back(note);
    if (item.contains("hand")) transcription.hands.push_back(named<Hand>(item["hand"].get<std::string>()));
    if (const auto spelling = spelling_named(item.value("name", ""));
        spelling && pitch_class_of(*spelling) == note.pitch % 12) {
        transcription.spellings.push_back(*spelling);
    }
    if (item.contains("position") && item.contains("value")) {
        transcription.rhythms.push_back(
            {fraction_named(item["position"].get<std::string>()), fraction_named(item["value"].get<std::string>()),
             named<Role>(item.value("role", "principal")), named<Ornament>(item.value("ornament", "none"))});
    }
}

void read_pedal(const Json& json, Performance& performance) {
    std::map<std::optional<int>, Seconds> lifted;  // by part
    for (const Json& item : sorted_list(json, "pedal", "down")) {
        std::optional<int> part;
        if (item.contains("part")) part = nearest(number_in(item, "part", 0, count(performance.parts) - 1));
        const Seconds down = std::max(time_in(item, "down"), lifted[part]);
        lifted[part] = std::max(down, time_in(item, "up"));
        performance.pedal.push_back({down, lifted[part], part});
    }
    std::ranges::stable_sort(performance.pedal, {}, &Pedal::down);
}

void read_metre(const Json& json, Transcription& transcription) {
    const Items signatures = sorted_list(json, "time_signatures", "time");
    auto& beats = transcription.grid.beats;
    TimeSignature signature;
    auto next = signatures.begin();
    for (const Json& item : sorted_list(json, "beats", "time")) {
        const Seconds time = time_in(item, "time");
        for (; next != signatures.end() && (next == signatures.begin() || time_in(*next, "time") < time + 0.01);
             ++next) {
            signature = {nearest(number_in(*next, "numerator", 1, 32)),
                         nearest(number_in(*next, "denominator", 1, 32))};
            if (!signature.is_valid()) throw Error(to_string(signature) + " is not a time signature");
        }
        if (!beats.empty() && time <= beats.back().time) continue;
        if (item.value("doubtful", false)) transcription.doubtful_beats.push_back(count(beats));
        beats.push_back({time, item.value("downbeat", false), signature});
    }
    if (beats.size() < 2) beats.clear();
    for (const Json& item : json.value("other_readings", Json::array())) {
        transcription.other_readings.push_back({parse_time_signature(item.at("time_signature").get<std::string>()),
                                                item.at("tempo"), item.at("probability")});
    }
}

Transcription read_transcription(const Json& json) {
    if (!json.is_object() || !json.contains("notes")) throw Error("not earscore's JSON: it has no \"notes\"");
    if (const Json format = json.value("format", Json(format_version)); format != format_version) {
        throw Error("JSON format " + clean_text(format.dump().substr(0, 20)) +
                    " is not known to this version of earscore");
    }
    Transcription transcription{.title = clean_text(json.value("title", "")), .swing = json.value("swing", false)};
    Performance& performance = transcription.performance;
    if (json.contains("tuning_cents")) transcription.tuning = number_in(json, "tuning_cents", -100, 100);
    if (!json.value("parts", Json::array()).empty()) performance.parts.clear();
    for (const Json& item : json.value("parts", Json::array())) {
        performance.parts.push_back({nearest(number_in(item, "program", 0, 127)), clean_text(item.value("name", ""))});
    }
    for (const Json& item : sorted_list(json, "notes", "onset")) read_note(item, transcription);
    const auto drop_if_partial = [&](auto& list) {
        list.resize(list.size() == performance.notes.size() ? list.size() : 0);
    };
    drop_if_partial(transcription.hands);
    drop_if_partial(transcription.spellings);
    drop_if_partial(transcription.rhythms);
    read_pedal(json, performance);
    for (const Json& item : sorted_list(json, "bends", "time"))
        transcription.bends.push_back({time_in(item, "time"), number_in(item, "cents", -200, 200)});
    read_metre(json, transcription);
    for (const Json& item : sorted_list(json, "keys", "time")) {
        transcription.keys.push_back(
            {time_in(item, "time"), {nearest(number_in(item, "fifths", -7, 7)), item.value("mode", "") == "minor"}});
    }
    return transcription;
}

}  // namespace

std::string to_json(const Transcription& transcription) {
    const Performance& performance = transcription.performance;
    Json json{{"format", format_version}, {"title", clean_text(transcription.title)}};
    if (transcription.tuning) json["tuning_cents"] = std::round(*transcription.tuning * 10) / 10;
    json["swing"] = transcription.swing;
    for (const Part& part : performance.parts)
        json["parts"].push_back({{"program", part.program}, {"name", clean_text(part.name)}});
    for (int note = 0; note < count(performance.notes); ++note)
        json["notes"].push_back(note_to_json(transcription, note));
    json["pedal"] = Json::array();
    for (const Pedal& span : performance.pedal) {
        json["pedal"].push_back({{"down", to_microseconds(span.down)}, {"up", to_microseconds(span.up)}});
        if (span.part) json["pedal"].back()["part"] = *span.part;
    }
    for (const Bend& bend : transcription.bends)
        json["bends"].push_back({{"time", to_microseconds(bend.time)}, {"cents", bend.cents}});
    add_metre(transcription, json);
    for (const auto& [time, key] : transcription.keys) {
        json["keys"].push_back(
            {{"time", to_microseconds(time)}, {"fifths", key.fifths}, {"mode", key.minor ? "minor" : "major"}});
    }
    return laid_out(json);
}

Transcription from_json(std::string_view text) {
    try {
        return read_transcription(parse_json(text));
    } catch (const Json::exception& error) {
        refuse_json(error);
    }
}

}  // namespace earscore
