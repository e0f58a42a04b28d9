#include "following/tagged_score.h"

#include <array>
#include <pugixml.hpp>
#include <span>
#include <sstream>

#include "musicxml/printed_score.h"
#include "numeric/indices.h"
#include "text/ascii.h"

namespace earscore {
namespace {

using Node = pugi::xml_node;

/// The engraver reads only scores that go part by part.
void make_partwise(Node score) {
    score.set_name("score-partwise");
    while (const Node bar = score.child("measure")) {
        for (const Node content : bar.children("part")) {
            const char* id = content.attribute("id").value();
            Node part = score.find_child_by_attribute("part", "id", id);
            if (part.empty()) (part = score.append_child("part")).append_attribute("id") = id;
            Node copy = part.append_copy(content);
            copy.set_name("measure");
            copy.remove_attributes();
            for (const pugi::xml_attribute attribute : bar.attributes()) copy.append_copy(attribute);
        }
        score.remove_child(bar);
    }
}

bool is_among(std::string_view name, std::initializer_list<std::string_view> names) {
    return std::ranges::find(names, name) != names.end();
}

NoteFreedom freedom_of(Node note) {
    using enum NoteFreedom::Strokes;
    const bool is_cue = !note.child("cue").empty();
    const bool is_not_struck = !note.attribute("print-object").as_bool(true) ||
                               std::string_view(note.child_value("notehead")) == "none" ||
                               !note.find_child_by_attribute("tie", "type", "stop").empty();
    NoteFreedom freedom{.is_optional = is_cue || is_not_struck, .is_small = is_cue && !is_not_struck};
    for (const Node notations : note.children("notations")) {
        for (const Node ornaments : notations.children("ornaments")) {
            if (!ornaments.first_child().empty()) freedom.strokes = ornaments.child("tremolo") ? repeated : neighbours;
        }
        for (const char* line : {"glissando", "slide"}) {
            if (!notations.find_child_by_attribute(line, "type", "start").empty()) freedom.strokes = slide;
        }
    }
    return freedom;
}

bool loosens_time(std::string_view printed) {
    constexpr std::array stems{"rit",    "rall", "ten.",    "tenuto", "sosten",  "rubato", "allarg", "calando", "smorz",
                               "morend", "lent", "cadenza", "ad lib", "piacere", "slow",   "hold",   "lunga",   "g.p"};
    const std::string words = lower_case(printed);
    return std::ranges::any_of(stems, [&](const char* stem) { return words.find(stem) != std::string::npos; });
}

/// Reads a bar's signs, and takes the file's own ids away, which could be anything.
struct BarWalker : pugi::xml_tree_walker {
    BarFreedom bar;
    bool closes_section = false;

    bool for_each(Node& node) override {
        const std::string_view name = node.name();
        if (name != "instrument") node.remove_attribute("id");
        bar.has_free_time |= is_among(name, {"fermata", "caesura", "breath-mark"}) ||
                             (name == "words" && loosens_time(node.child_value()));
        bar.opens_section |= name == "metronome" || name == "time" || !node.attribute("tempo").empty();
        if (name == "repeat" || name == "bar-style") {
            const bool is_left = std::string_view(node.parent().attribute("location").value()) == "left";
            (is_left ? bar.opens_section : closes_section) |= std::string_view(node.child_value()) != "regular";
        }
        return true;
    }
};

/// A tremolo's sign stands on one note of its chord, and holds for all.
void spread_tremolo(std::span<NoteFreedom> chord) {
    if (std::ranges::count(chord, NoteFreedom::Strokes::repeated, &NoteFreedom::strokes) == 0) return;
    for (NoteFreedom& note : chord) note.strokes = NoteFreedom::Strokes::repeated;
}

void tag_bar(Node measure, int index, TaggedScore& tagged) {
    BarWalker walker;
    tagged.bars.resize(std::max(count(tagged.bars), index + 2));
    walker.bar = tagged.bars[index];
    measure.traverse(walker);
    tagged.bars[index] = walker.bar;
    tagged.bars[index + 1].opens_section |= walker.closes_section;
    measure.remove_attribute("id");
    measure.append_attribute("id") = bar_tag(index).c_str();
    int chord = count(tagged.notes);
    for (Node note : measure.children("note")) {
        if (note.child("chord").empty()) chord = count(tagged.notes);
        note.append_attribute("id") = note_tag(count(tagged.notes)).c_str();
        tagged.notes.push_back(freedom_of(note));
        spread_tremolo(std::span(tagged.notes).subspan(chord));
    }
}

std::string text_of(const pugi::xml_document& document) {
    std::ostringstream text;
    document.save(text, "", pugi::format_raw, pugi::encoding_utf8);
    return std::move(text).str();
}

}  // namespace

TaggedScore tag_score(std::string_view bytes) {
    const std::string text = bytes.starts_with("PK") ? unpack_mxl(bytes) : std::string(bytes);
    pugi::xml_document document;
    if (!document.load_buffer(text.data(), text.size())) read_musicxml(text);  // which throws, with the cause
    const Node score = document.document_element();
    if (std::string_view(score.name()) == "score-timewise") make_partwise(score);
    TaggedScore tagged;
    for (const Node part : score.children("part")) {
        int index = 0;
        for (const Node measure : part.children("measure")) tag_bar(measure, index++, tagged);
    }
    tagged.musicxml = text_of(document);
    for (const pugi::xpath_node& cue : score.select_nodes("part/measure/note/cue"))
        cue.parent().remove_child(cue.node());
    tagged.with_cues = text_of(document);
    return tagged;
}

}  // namespace earscore
