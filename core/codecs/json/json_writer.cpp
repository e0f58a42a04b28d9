#include "json/json_writer.h"

#include <fmt/format.h>

#include <array>
#include <charconv>
#include <unordered_map>

#include "earscore/formats.h"
#include "json/as_saved.h"
#include "json/json_fields.h"
#include "model/names.h"
#include "model/writable.h"
#include "numeric/indices.h"

namespace earscore {
namespace {

/// With a point even if it is whole, as the JSON library writes it.
void add_decimal(double number, std::string& text) {
    std::array<char, 32> digits{};
    const std::string_view written(digits.data(),
                                   std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr);
    text.append(written).append(written.find_first_of(".e") == std::string_view::npos ? ".0" : "");
}

void add_written(const Note& played, const WrittenNote& note, std::string& text) {
    using enum NoteField;
    const auto add = [&](NoteField field, std::string_view key, const std::string& word) {
        if (!note.undecided.has(field)) text.append(",\"").append(key).append("\":\"").append(word) += '"';
    };
    add(hand, "hand", name_of(note.staff.hand));
    if (!note.undecided.has(voice)) text += R"(,"voice":)" + std::to_string(note.voice + 1);
    if (is_spelling_of(note.spelling, played.pitch)) add(spelling, "name", note_name(played.pitch, note.spelling));
    add(onset, "position", to_string(note.rhythm.onset));
    add(value, "value", to_string(note.rhythm.value));
    if (note.rhythm.role != Role::principal || (note.locked.has(role) && note.undecided.has(onset)))
        add(role, "role", name_of(note.rhythm.role));
    if (note.rhythm.ornament != Ornament::none) add(role, "ornament", name_of(note.rhythm.ornament));
    if (note.melody) text += *note.melody ? R"(,"melody":true)" : R"(,"melody":false)";
    if (note.fermata) text += R"(,"fermata":true)";
    if (note.locked.empty()) return;
    Json locks = Json::array();
    for (const NoteField field : {hand, voice, spelling, role, onset, value, fermata}) {
        if (note.locked.has(field)) locks.push_back(name_of(field));
    }
    text += R"(,"locked":)" + locks.dump();
}

/// They are most of the file, and the page asks for it after each edit, so no JSON values are built for them.
std::string notes_as_text(const Transcription& transcription) {
    std::unordered_map<NoteId, const WrittenNote*> written(transcription.notes.size());
    for (const WrittenNote& note : transcription.notes) written.emplace(note.id, &note);
    std::string text = "[";
    for (const Note& note : transcription.performance.notes) {
        text += text.size() == 1 ? "\n  {" : ",\n  {";
        const auto own = written.extract(note.id);
        if (own && note.id != no_id) text.append(R"("id":)").append(std::to_string(note.id)) += ',';
        add_decimal(to_microseconds(note.onset), text += R"("onset":)");
        add_decimal(to_microseconds(note.offset), text += R"(,"offset":)");
        text.append(R"(,"pitch":)")
            .append(std::to_string(note.pitch))
            .append(R"(,"velocity":)")
            .append(std::to_string(note.velocity));
        add_decimal(to_thousandths(note.confidence), text += R"(,"confidence":)");
        if (own && note.id != no_id) add_written(note, *own.mapped(), text);
        if (note.part != 0) fmt::format_to(std::back_inserter(text), R"(,"part":{})", note.part);
        text += '}';
    }
    return text + "]";
}

void add_playing(const Transcription& transcription, Json& json) {
    json["pedal"] = Json::array();
    for (const Pedal& span : transcription.performance.pedal) {
        json["pedal"].push_back({{"down", to_microseconds(span.down)}, {"up", to_microseconds(span.up)}});
        if (span.part) json["pedal"].back()["part"] = *span.part;
    }
    for (const Bend& bend : transcription.bends) {
        json["bends"].push_back({{"time", to_microseconds(bend.time)}, {"cents", bend.cents}});
        if (bend.part != 0) json["bends"].back()["part"] = bend.part;
    }
}

void add_metre(const Transcription& transcription, Json& json) {
    const auto& beats = transcription.grid.beats;
    for (int i = 0; i < count(beats); ++i) {
        const Beat& beat = beats[i];
        json["beats"].push_back({{"time", to_microseconds(beat.time)}, {"downbeat", beat.downbeat}});
        if (std::ranges::binary_search(transcription.doubtful_beats, i)) json["beats"].back()["doubtful"] = true;
        for (const auto& [is_locked, name] : {std::pair(beat.locked.time, "time"),
                                              {beat.locked.bar_line, "downbeat"},
                                              {beat.locked.signature, "time_signature"},
                                              {beat.locked.tempo, "tempo"}}) {
            if (is_locked) json["beats"].back()["locked"].push_back(name);
        }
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
}

void add_marks(const Transcription& transcription, Json& json) {
    const auto add = [&](const char* key, const auto& changes) {
        Json& list = json[key] = Json::array();
        for (const auto& change : changes) {
            list.push_back(json_of(change));
            if (change.locked) list.back()["locked"] = true;
        }
    };
    add("keys", transcription.keys);
    add("chords", transcription.chords);
    add("tempo_marks", transcription.tempi);
    if (!transcription.tempi.empty()) add("dynamics", transcription.dynamics);
    add("clefs", transcription.clefs);
    for (const Repeat& repeat : transcription.repeats)
        json["repeats"].push_back({{"from", to_microseconds(repeat.from)}, {"to", to_microseconds(repeat.to)}});
    for (const Syllable& syllable : transcription.lyrics)
        json["lyrics"].push_back({{"time", to_microseconds(syllable.time)},
                                  {"text", clean_text(syllable.text) + (syllable.goes_on ? "-" : "")}});
    for (const Spanner& spanner : transcription.spanners)
        json["spanners"].push_back({{"kind", name_of(spanner.kind)}, {"first", spanner.first}, {"last", spanner.last}});
}

void add_options(const Transcription& transcription, Json& json) {
    for (const auto& [name, text] : transcription.style) json["style"][clean_text(name)] = clean_text(text);
    const std::vector<StandingHints>& hints = transcription.hints;
    for (int i = 0; i < count(hints); ++i) {
        const auto& [time, shortest, tuplets, split, swing] = hints[i];
        if (!shortest && !tuplets && !split && !swing) continue;
        Json& item = json["hints"].emplace_back(Json::object());
        if (i > 0) item["from"] = to_microseconds(time);
        if (i + 1 < count(hints)) item["to"] = to_microseconds(hints[i + 1].time);
        if (shortest && *shortest > 0) item["shortest"] = to_string(Fraction(4) / *shortest);
        if (tuplets) item["tuplets"] = tuplets->empty() ? "none" : fmt::format("{}", fmt::join(*tuplets, ","));
        if (split) item["split"] = std::to_string(*split);
        if (swing) item["swing"] = *swing ? "on" : "off";
    }
}

std::string write_json(const Transcription& transcription, bool with_record) {
    constexpr int most_members = 20;
    Json head{{"format", transcription_format}, {"title", clean_text(transcription.title)}};
    if (transcription.lineup) head["lineup"] = name_of(*transcription.lineup);
    if (transcription.tuning) head["tuning_cents"] = std::round(*transcription.tuning * 10) / 10;
    if (transcription.reference_pitch != Transcription().reference_pitch)
        head["reference_pitch"] = transcription.reference_pitch;
    head["swing"] = transcription.swing;
    add_options(transcription, head);
    for (const Part& part : transcription.performance.parts) head["parts"].push_back(json_of(part));
    Json tail = Json::object();
    tail.get_ref<Json::object_t&>().reserve(most_members);  // it would copy all its lists each time that it grew
    add_playing(transcription, tail);
    add_metre(transcription, tail);
    const bool is_whole = is_complete(transcription);
    if (is_whole) tail["doubtful_bars"] = doubtful_bars(transcription);
    add_marks(transcription, tail);
    if (with_record && is_whole) tail["as_saved"] = record_as_saved(transcription);
    return "{" + laid_out_members(head) + ",\n \"notes\": " + notes_as_text(transcription) + ",\n " +
           laid_out_members(tail) + "}\n";
}

}  // namespace

Json json_of(const Part& part) { return {{"program", part.program}, {"name", clean_text(part.name)}}; }

Json json_of(const KeyChange& change) {
    return {{"time", to_microseconds(change.time)},
            {"fifths", change.key.fifths},
            {"mode", change.key.minor ? "minor" : "major"}};
}

Json json_of(const ChordChange& chord) {
    return {{"time", to_microseconds(chord.time)}, {"label", clean_text(chord.label)}};
}

Json json_of(const TempoMark& mark) { return {{"time", to_microseconds(mark.time)}, {"tempo", mark.tempo}}; }

Json json_of(const DynamicMark& mark) {
    return {{"time", to_microseconds(mark.time)}, {"part", mark.part}, {"level", name_of(mark.level)}};
}

Json json_of(const ClefChange& change) {
    Json json{{"time", to_microseconds(change.time)},
              {"part", change.staff.part},
              {"hand", name_of(change.staff.hand)},
              {"clef", name_of(change.clef)}};
    if (change.octave_shift != 0) json["octave"] = change.octave_shift;
    return json;
}

std::string to_bare_json(const Transcription& transcription) { return write_json(transcription, false); }

std::string to_json(const Transcription& transcription) { return write_json(transcription, true); }

}  // namespace earscore
