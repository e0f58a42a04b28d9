#include "musicxml/musicxml_header.h"

#include <fmt/format.h>

#include "model/instruments.h"
#include "model/paper.h"
#include "numeric/indices.h"
#include "text/unicode.h"

namespace earscore {
namespace {

void write_layout(XmlElement defaults, PageLayout layout) {
    constexpr int tenths_a_staff = 40;
    XmlElement scaling = defaults.add("scaling");
    scaling.add("millimeters", fmt::format("{:g}", layout.staff_size));
    scaling.add("tenths", tenths_a_staff);
    const auto tenths = [&](int tenth_millimetres) {
        return fmt::format("{:.2f}", tenth_millimetres / 10.0 / layout.staff_size * tenths_a_staff);
    };
    XmlElement page = defaults.add("page-layout");
    page.add("page-height", tenths(size_of(layout.paper).height));
    page.add("page-width", tenths(size_of(layout.paper).width));
}

/// Players of one staff do, but singers not with instruments.
bool share_a_bracket(const ScorePart& one, const ScorePart& other) {
    const InstrumentStyle a = style_of(one.program);
    const InstrumentStyle b = style_of(other.program);
    return a.staves == 1 && b.staves == 1 && a.is_sung() == b.is_sung();
}

void write_entry(XmlElement list, const Score& score, int index) {
    const ScorePart& part = score.parts[index];
    XmlElement entry = list.add("score-part").with("id", part_id(index));
    XmlElement name = entry.add("part-name", clean_text(part.name));
    if (!part.shows_name) name.with("print-object", "no");
    if (score.parts.size() > 1) entry.add("part-abbreviation", clean_text(part.short_name));
    entry.add("score-instrument").with("id", part_id(index) + "-I1").add("instrument-name", clean_text(part.name));
    entry.add("midi-instrument").with("id", part_id(index) + "-I1").add("midi-program", part.program + 1);
}

}  // namespace

std::string part_id(int part) { return fmt::format("P{}", part + 1); }

void write_header(XmlElement root, const Score& score) {
    root.add("work").add("work-title", clean_text(score.title));
    XmlElement identification = root.add("identification");
    if (!score.composer.empty()) identification.add("creator", clean_text(score.composer)).with("type", "composer");
    identification.add("encoding").add("software", "earscore " EARSCORE_VERSION);
    if (score.layout != PageLayout{}) write_layout(root.add("defaults"), score.layout);
    XmlElement list = root.add("part-list");
    for (int index = 0; index < count(score.parts); ++index) {
        const bool with_the_last = index > 0 && share_a_bracket(score.parts[index - 1], score.parts[index]);
        const bool with_the_next =
            index + 1 < count(score.parts) && share_a_bracket(score.parts[index], score.parts[index + 1]);
        if (with_the_next && !with_the_last) {
            XmlElement group = list.add("part-group").with("type", "start").with("number", 1);
            group.add("group-symbol", "bracket");
            group.add("group-barline",
                      style_of(score.parts[index].program).is_sung() ? "no" : "yes");  // clear of the words
        }
        write_entry(list, score, index);
        if (with_the_last && !with_the_next) list.add("part-group").with("type", "stop").with("number", 1);
    }
}

}  // namespace earscore
