#include "engraving/sections.h"

#include <cmath>
#include <numeric>
#include <sstream>

#include "numeric/indices.h"
#include "text/numbers.h"

namespace earscore {

namespace {

using Node = pugi::xml_node;

bool is_a_stop(Node sign) { return std::string_view(sign.attribute("type").value()) == "stop"; }

bool is_own(Node score) {
    return std::string_view(score.first_element_by_path("identification/encoding/software").child_value())
        .starts_with("earscore");
}

/// 1 if a sign that reaches over bars begins here, and -1 if it ends.
int opens(Node sign) {
    if (sign.empty()) return 0;
    return is_a_stop(sign) || std::string_view(sign.attribute("type").value()) == "discontinue" ? -1 : 1;
}

/// "key", "clef2", "octave-shift1".
std::string numbered_name(Node node) { return std::string(node.name()) + node.attribute("number").value(); }

}  // namespace

void Sections::Part::pass(Node bar) {
    for (const Node attribute : bar.child("attributes")) attributes[numbered_name(attribute)] = attribute;
    for (const Node direction : bar.children("direction")) {
        const Node sign = direction.child("direction-type").first_child();
        const std::string name = sign.name();
        if (name != "pedal" && name != "octave-shift") continue;
        const std::string line = numbered_name(sign);
        lines[line] = direction;
        if (is_a_stop(sign)) lines.erase(line);
    }
}

void Sections::Part::restate(Node bar) const {
    const Node changed = bar.child("attributes");
    Node all = bar.prepend_child("attributes");
    for (const std::string name :
         {"divisions", "key", "time", "staves", "part-symbol", "clef1", "clef2", "staff-details2", "transpose"}) {
        const auto standing = attributes.find(name);
        const Node own = changed.find_child([&](Node node) { return name == numbered_name(node); });
        if (!own.empty()) {
            all.append_copy(own);
        } else if (standing != attributes.end()) {
            Node copy = all.append_copy(standing->second);
            if (name == "time") copy.append_attribute("print-object") = "no";
        }
    }
    bar.remove_child(changed);
    for (const auto& [line, direction] : lines) bar.insert_copy_after(direction, all);
}

Sections::Sections(const std::string& musicxml, int notes) : musicxml_(musicxml), notes_a_section_(notes) {
    document_.load_string(musicxml.c_str());
    const Node score = document_.child("score-partwise");
    // Other programs' scores have signs that a cut would break, and a multi-bar rest is one bar on a page.
    if (!is_own(score) || musicxml.find("<multiple-rest>") != std::string::npos) return;
    for (const Node part : score.children("part")) {
        const auto bars = part.children("measure");
        parts_.push_back({{bars.begin(), bars.end()}});
    }
    if (parts_.empty()) return;
    for (int bar = 0; bar < count(parts_.front().bars); ++bar) {
        notes_before_.push_back(notes_before_.back());
        ties_into_.push_back(ties_into_.back());
        for (const Part& part : parts_) {
            for (const Node note : part.bars.at(bar).children("note")) {
                ++notes_before_.back();
                for (const Node tie : note.children("tie")) ties_into_.back() += opens(tie);
                for (const Node slur : note.child("notations").children("slur")) ties_into_.back() += opens(slur);
            }
            for (const Node sign : part.bars[bar])
                ties_into_.back() += opens(sign.child("direction-type").child("wedge")) + opens(sign.child("ending"));
        }
    }
}

PageSetup Sections::page_setup() const {
    const Node score = document_.child("score-partwise");
    if (!is_own(score)) return {};
    PageSetup setup{.has_line_breaks = musicxml_.find("<print new-system") != std::string::npos,
                    .is_own = true,
                    .title = score.child("work").child_value("work-title"),
                    .composer = score.child("identification").child_value("creator")};
    const auto number = [&](const char* path) {
        return to_number(score.child("defaults").first_element_by_path(path).child_value()).value_or(0);
    };
    const double staff_size = number("scaling/millimeters");
    if (staff_size < 4 || staff_size > 9.5) return setup;
    setup.staff_size = staff_size;
    const double height = number("page-layout/page-height") * staff_size / 4;  // in tenths of a millimetre
    if (std::abs(height - size_of(Paper::letter).height) < 10) setup.paper = size_of(Paper::letter);
    return setup;
}

std::string Sections::next() {
    const int wanted = notes_before_[first_] + notes_a_section_;
    is_done_ = notes_before_.back() < wanted + notes_a_section_ / 2;
    if (is_done_ && first_ == 0) return musicxml_;
    int end = static_cast<int>(std::ranges::lower_bound(notes_before_, wanted) - notes_before_.begin());
    is_done_ |= end + 1 >= count(notes_before_);
    if (is_done_) end = count(notes_before_) - 1;

    pugi::xml_document section;
    Node score = section.append_child("score-partwise");
    for (const char* name : {"work", "part-list"}) score.append_copy(document_.document_element().child(name));
    if (first_ > 0) {
        score.child("work").child("work-title").text() = "-";  // keeps room for the page's number
        for (const Node entry : score.child("part-list").children("score-part"))
            entry.child("part-name").text() = entry.child_value("part-abbreviation");
    }
    for (const Part& part : parts_) {
        Node copy = score.append_child("part");
        copy.append_copy(part.bars.front().parent().attribute("id"));
        for (int bar = first_; bar < end; ++bar) copy.append_copy(part.bars[bar]);
        if (first_ > 0) part.restate(copy.first_child());
    }
    std::ostringstream text;
    section.save(text, "", pugi::format_raw);
    return std::move(text).str();
}

int Sections::keep_pages(std::span<const int> bars_on_pages) {
    if (is_done_) return count(bars_on_pages);
    const auto bar_after = [&](int pages) {
        return std::reduce(bars_on_pages.begin(), bars_on_pages.begin() + pages, first_);
    };
    // The last page is not full. A tie into a section would lose its second half, so an earlier page may be better.
    const int full = std::max(1, count(bars_on_pages) - 1);
    int pages = full;
    while (pages > full / 2 && ties_into_.at(bar_after(pages)) > 0) --pages;
    if (pages == full / 2) pages = full;
    for (const int end = bar_after(pages); first_ < end; ++first_) {
        for (Part& part : parts_) part.pass(part.bars[first_]);
    }
    return pages;
}

}  // namespace earscore
