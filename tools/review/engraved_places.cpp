#include "review/engraved_places.h"

#include <array>
#include <charconv>
#include <pugixml.hpp>
#include <vector>

#include "following/tagged_score.h"

namespace earscore {
namespace {

constexpr double head_width = 1.2;  // staff spaces

/// Those of "M0 1196 L4029 1196" or "translate(1206, 1836)", and then zeros, up to four.
std::array<double, 4> whole_numbers_in(std::string_view text) {
    std::array<double, 4> numbers{};
    for (double& number : numbers) {
        text.remove_prefix(std::min(text.size(), text.find_first_of("-0123456789")));
        int whole = 0;
        text.remove_prefix(std::from_chars(text.data(), text.data() + text.size(), whole).ptr - text.data());
        number = whole;
    }
    return numbers;
}

bool is_a(pugi::xml_node node, std::string_view kind) {
    const std::string_view classes = node.attribute("class").value();
    return classes.substr(0, classes.find(' ')) == kind;
}

void add_heads(pugi::xml_node group, Box staff, double space, EngravedPlaces& places) {
    for (const pugi::xml_node child : group.children("g")) {
        const std::string id = child.attribute("id").value();
        const pugi::xml_node head = child.find_child_by_attribute("class", "notehead").child("use");
        if (!id.starts_with("note-")) {
            add_heads(child, staff, space, places);
        } else if (!head.empty()) {
            const auto corner = whole_numbers_in(head.attribute("transform").value());
            places.notes[tagged_number(id)] = {
                {corner[0] + head_width * space / 2, corner[1]}, staff.top, staff.bottom()};
        }
    }
}

void add_bar(pugi::xml_node measure, EngravedPlaces& places) {
    BarPlace bar;
    for (const pugi::xml_node staff : measure.children("g")) {
        std::vector<std::array<double, 4>> lines;
        for (const pugi::xml_node line : staff.children("path"))
            lines.push_back(whole_numbers_in(line.attribute("d").value()));
        if (!is_a(staff, "staff") || lines.size() < 2) continue;
        const auto [left, top, right, same_top] = lines.front();
        const Box box{left, top, right - left, lines.back()[1] - top};
        if (bar.space == 0) bar = {box, lines[1][1] - top};
        bar.box.height = box.bottom() - bar.box.top;
        add_heads(staff, box, bar.space, places);
    }
    const std::string id = measure.attribute("id").value();
    if (id.starts_with("bar-") && bar.space > 0) places.bars[tagged_number(id)] = bar;
}

void add_bars(pugi::xml_node group, EngravedPlaces& places) {
    if (is_a(group, "measure")) return add_bar(group, places);
    for (const pugi::xml_node child : group.children()) add_bars(child, places);
}

}  // namespace

EngravedPlaces places_on(const std::string& page) {
    pugi::xml_document document;
    document.load_string(page.c_str());
    EngravedPlaces places;
    add_bars(document, places);
    return places;
}

}  // namespace earscore
