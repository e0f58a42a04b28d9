#include <algorithm>
#include <map>
#include <pugixml.hpp>
#include <set>

#include "earscore/error.h"
#include "model/names.h"
#include "musicxml/musicxml_signs.h"
#include "musicxml/printed_score.h"
#include "numeric/indices.h"
#include "numeric/rounding.h"
#include "text/ascii.h"
#include "text/numbers.h"
#include "text/pattern.h"
#include "text/unicode.h"

namespace earscore {
namespace {

using Node = pugi::xml_node;

constexpr double longest_length = 1e4;  // quarters
constexpr int most_passes = 100;
constexpr int every_staff = 0;

double number_in(Node node, double low, double high, double otherwise) {
    const double value = to_number(node.child_value()).value_or(otherwise);
    return value >= low && value <= high ? value : otherwise;
}

/// The numbers in "1, 2" or "3+2".
std::vector<int> numbers_in(std::string_view text) {
    std::vector<int> numbers;
    bool in_number = false;
    for (const char letter : text) {
        const bool is_digit = letter >= '0' && letter <= '9';
        if (is_digit && !in_number) numbers.push_back(0);
        if (is_digit) numbers.back() = std::min(most_passes, 10 * numbers.back() + letter - '0');
        in_number = is_digit;
    }
    return numbers;
}

/// Programs that export no <sound> give only the words.
void read_jump_words(std::string_view printed, PrintedBar& bar) {
    std::string words = lower_case(printed.substr(0, 40));
    std::erase_if(words, [](char letter) { return letter == '.' || letter == ' '; });
    const auto says = [&](const char* pattern) { return std::regex_match(words, pattern_of(pattern)); };
    if (words.starts_with('d')) {
        bar.da_capo |= says("(dc|dacapo)(al(fine|coda))?");
        bar.dal_segno |= says("(ds|dalsegno)(al(fine|coda))?");
    }
    bar.to_coda |= words == "tocoda";
    bar.fine |= words == "fine";
}

/// Follows one part through its bars.
class PartReader {
public:
    explicit PartReader(int part) : part_(part) {}

    void read(Node measure, PrintedBar& bar) {
        now_ = 0;
        if (!ending_.empty()) bar.endings = ending_;
        for (const Node node : measure.children()) {
            const std::string_view name = node.name();
            if (name == "note") read_note(node, bar);
            if (name == "backup") now_ = std::max(0.0, now_ - length_of(node));
            if (name == "forward") now_ += length_of(node);
            if (name == "attributes") read_attributes(node, bar);
            if (name == "direction" || name == "harmony" || name == "sound") {
                for (const ScoreSign& sign : signs_in(node, fifths_)) add(sign, bar);
            }
            if (name == "direction") read_direction(node, bar);
            if (name == "sound") read_sound(node, bar);
            if (name == "barline") read_bar_line(node, bar);
            bar.length = std::max(bar.length, now_);
        }
        if (part_ == 0) bar.signature = signature_;
    }

    bool has_two_staves() const { return staves_ - count(tablature_staves_) > 1; }

private:
    double length_of(Node node) const {
        return number_in(node.child("duration"), 0, longest_length * divisions_, 0) / divisions_;
    }

    int transposition_of(Node note) const {
        const auto own = transpositions_.find(note.child("staff").text().as_int(1));
        return own == transpositions_.end() ? transpositions_.at(every_staff) : own->second;
    }

    void add(ScoreSign sign, PrintedBar& bar) const {
        sign.onset = now_;
        sign.part = part_;
        bar.signs.push_back(std::move(sign));
    }

    void read_attributes(Node attributes, PrintedBar& bar) {
        divisions_ = number_in(attributes.child("divisions"), 1e-3, 1e9, divisions_);
        for (const Node transpose : attributes.children("transpose")) {
            const int staff = transpose.attribute("number").as_int(every_staff);
            if (staff == every_staff) transpositions_.clear();
            transpositions_[staff] = nearest(number_in(transpose.child("chromatic"), -48, 48, 0) +
                                             12 * number_in(transpose.child("octave-change"), -4, 4, 0));
            // Seven semitones and four steps make a fifth.
            fifths_ = nearest(7 * number_in(transpose.child("chromatic"), -48, 48, 0) -
                              12 * number_in(transpose.child("diatonic"), -28, 28, 0));
            if (transpose.child("diatonic").empty()) fifths_ = nearest_spelling(transpositions_[staff], 0);
        }
        staves_ = nearest(number_in(attributes.child("staves"), 1, 8, staves_));
        // Tablature under a staff repeats its notes.
        for (const Node clef : attributes.children("clef")) {
            if (const int staff = clef.attribute("number").as_int(1);
                staff > 1 && std::string_view(clef.child_value("sign")) == "TAB")
                tablature_staves_.insert(staff);
        }
        if (const Node key = attributes.child("key"); part_ == 0 && !key.child("fifths").empty()) {
            const int fifths = nearest(number_in(key.child("fifths"), -7, 7, 0)) + fifths_;
            add({.key = {std::abs(fifths) > 7 ? nearest_spelling(pitch_class_of(fifths), 0) : fifths,
                         std::string_view(key.child_value("mode")) == "minor"}},
                bar);
        }
        TimeSignature signature{0, nearest(number_in(attributes.child("time").child("beat-type"), 1, 32, 4))};
        for (const int beats : numbers_in(attributes.child("time").child_value("beats"))) signature.numerator += beats;
        if (signature.is_valid()) signature_ = signature;
    }

    void read_note(Node note, PrintedBar& bar) {
        const double length = note.child("grace").empty() ? length_of(note) : 0;
        if (note.child("chord").empty()) {
            chord_onset_ = now_;
            now_ += length;
        }
        const Node pitch = note.child("pitch");
        const std::optional<int> step = spelling_named(pitch.child_value("step"));
        if (!step || !note.child("cue").empty()) return;  // or a rest, or a drum
        const int key = pitch_of(*step, nearest(number_in(pitch.child("octave"), -1, 10, 4))) +
                        nearest(number_in(pitch.child("alter"), -4, 4, 0)) + transposition_of(note);
        const auto is_tied = [&](const char* type) {
            return !note.find_child_by_attribute("tie", "type", type).empty() ||
                   !note.child("notations").find_child_by_attribute("tied", "type", type).empty();
        };
        if (key < 0 || key > 127 || tablature_staves_.contains(note.child("staff").text().as_int(1))) return;
        ScoreNote& read =
            bar.notes
                .emplace_back(PrintedNote{{chord_onset_, length, key, part_, note.attribute("id").value()},
                                          is_tied("start"),
                                          is_tied("stop")})
                .note;
        read.spelling = *step + 7 * nearest(number_in(pitch.child("alter"), -4, 4, 0)) + fifths_;
        read_note_signs(note, read);
    }

    void read_direction(Node direction, PrintedBar& bar) const {
        const Node sound = direction.child("sound");
        read_sound(sound, bar);
        for (const Node type : direction.children("direction-type")) {
            bar.segno |= !type.child("segno").empty();
            if (!sound.empty()) continue;
            bar.coda |= !type.child("coda").empty() && now_ == 0;
            bar.to_coda |= !type.child("coda").empty() && now_ > 0;
            read_jump_words(type.child_value("words"), bar);
        }
    }

    void read_sound(Node sound, PrintedBar& bar) const {
        if (const double tempo = to_number(sound.attribute("tempo").value()).value_or(0); tempo >= 5 && tempo <= 1000)
            bar.tempi.push_back({now_, 60 / tempo});
        bar.da_capo |= sound.attribute("dacapo").as_bool();
        bar.dal_segno |= !sound.attribute("dalsegno").empty();
        bar.segno |= !sound.attribute("segno").empty();
        bar.to_coda |= !sound.attribute("tocoda").empty();
        bar.coda |= !sound.attribute("coda").empty();
        bar.fine |= !sound.attribute("fine").empty();
    }

    void read_bar_line(Node line, PrintedBar& bar) {
        const Node repeat = line.child("repeat");
        const std::string_view direction = repeat.attribute("direction").value();
        bar.starts_repeat |= direction == "forward";
        if (direction == "backward") bar.times = std::clamp(repeat.attribute("times").as_int(2), 1, most_passes);
        const Node ending = line.child("ending");
        if (std::string_view(ending.attribute("type").value()) == "start") {
            bar.endings = ending_ = numbers_in(ending.attribute("number").value());
        } else if (!ending.empty() || direction == "backward") {
            ending_.clear();
        }
    }

    int part_;
    double divisions_ = 1;
    std::map<int, int> transpositions_{{every_staff, 0}};
    int fifths_ = 0;  // from written to sounding pitch
    int staves_ = 1;
    std::set<int> tablature_staves_;
    TimeSignature signature_;
    std::vector<int> ending_;
    double now_ = 0;
    double chord_onset_ = 0;
};

}  // namespace

PrintedScore read_musicxml(std::string_view bytes) {
    const std::string text = bytes.starts_with("PK") ? unpack_mxl(bytes) : std::string(bytes);
    pugi::xml_document document;
    const pugi::xml_parse_result result =
        document.load_buffer(text.data(), text.size(), pugi::parse_default | pugi::parse_trim_pcdata);
    if (!result) {
        const auto line = std::count(text.begin(), text.begin() + std::min(result.offset, std::ssize(text)), '\n') + 1;
        throw Error("the XML is not well formed (line " + std::to_string(line) + ": " + result.description() + ")");
    }
    const Node root = document.document_element();
    const bool by_part = std::string_view(root.name()) == "score-partwise";
    if (!by_part && std::string_view(root.name()) != "score-timewise") throw Error("the XML is not a MusicXML score");

    PrintedScore score;
    std::map<std::string_view, int> listed;
    for (const Node part : root.child("part-list").children("score-part")) {
        listed.emplace(part.attribute("id").value(), count(score.parts));
        score.parts.push_back({nearest(number_in(part.child("midi-instrument").child("midi-program"), 1, 128, 1)) - 1,
                               clean_text(part.child_value("part-name"))});
    }
    std::vector<PartReader> readers;
    int outer_index = 0;
    for (const Node outer : root.children(by_part ? "part" : "measure")) {
        int inner_index = 0;
        for (const Node inner : outer.children(by_part ? "measure" : "part")) {
            const auto named = listed.find((by_part ? outer : inner).attribute("id").value());
            const int place = by_part ? outer_index : inner_index;
            const int part = named == listed.end() ? place : named->second;
            const int bar = by_part ? inner_index : outer_index;
            while (part >= count(readers)) readers.emplace_back(count(readers));
            if (bar >= count(score.bars)) {
                score.bars.resize(bar + 1);
                score.bars.back().number = clean_text((by_part ? inner : outer).attribute("number").value());
            }
            readers[part].read(inner, score.bars[bar]);
            ++inner_index;
        }
        ++outer_index;
    }
    score.parts.resize(readers.size());
    for (const PartReader& reader : readers) score.has_two_staves.push_back(reader.has_two_staves());
    score.title = clean_text(root.child("work").child_value("work-title"));
    if (score.title.empty()) score.title = clean_text(root.child_value("movement-title"));
    score.composer =
        clean_text(root.child("identification").find_child_by_attribute("creator", "type", "composer").child_value());
    return score;
}

}  // namespace earscore
