#include "engraving/verovio/page_heads.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <pugixml.hpp>
#include <sstream>
#include <vector>

#include "engraving/engraver.h"
#include "engraving/verovio/fonts.h"
#include "text/ascii.h"
#include "text/unicode.h"

namespace earscore {
namespace {

/// As few lines as it takes, of about equal length.
std::vector<std::string> broken_into_lines(const std::string& text, double ems) {
    std::vector<std::string> lines = filled_lines(text, ems);
    for (int twentieths = 19; lines.size() > 1 && twentieths > 10; --twentieths) {
        std::vector<std::string> shorter = filled_lines(text, ems * twentieths / 20);
        if (shorter.size() > lines.size()) break;
        lines = std::move(shorter);
    }
    return lines;
}

constexpr int composer_size = 340;
constexpr int composer_drop = 520;  // below the title

/// Lines are added upward, into the margin, so there is room for more only if they are smaller.
struct TitleStyle {
    int size;
    std::size_t most_lines;
};
constexpr std::array<TitleStyle, 5> title_styles{{{540, 1}, {470, 1}, {400, 2}, {300, 3}, {230, 4}}};
constexpr std::size_t surely_fitting_bytes = 30;  // which saves loading the fonts
constexpr std::size_t most_measured_bytes = 4000;

/// The head's contents, within the page.
std::string_view head_of(std::string_view page) {
    const std::size_t from = page.find('>', page.find(R"(class="pgHead)")) + 1;
    return page.substr(from, from == 0 ? 0 : page.find("</g>", from) - from);
}

/// Text grows with the page for as long as the margin that it stands in does.
double text_scale(double scale) { return std::min(scale, 1.0 * widest_margin / other_margins); }

void set_head(std::string& page, const std::vector<std::string>& lines, int size, int baseline, const PageSetup& setup,
              double scale, const std::string& composer = "") {
    const double middle = units_a_tenth *
                          (scale * setup.paper.width - std::min(scale * left_margin, 1.0 * widest_margin) -
                           text_scale(scale) * other_margins) /
                          2;
    const double height = size * text_scale(scale);
    pugi::xml_document head;
    for (std::size_t line = 0; line < lines.size(); ++line) {
        pugi::xml_node text = head.append_child("text");
        text.append_attribute("x") = static_cast<int>(middle);
        text.append_attribute("y") =
            baseline - static_cast<int>(1.15 * height * static_cast<double>(lines.size() - 1 - line));
        text.append_attribute("text-anchor") = "middle";
        text.append_attribute("font-size") = fmt::format("{:.0f}px", height).c_str();
        text.text() = std::string(trimmed(lines[line], " ")).c_str();
    }
    if (!composer.empty()) {
        pugi::xml_node text = head.append_child("text");
        text.append_attribute("x") = static_cast<int>(2 * middle);
        text.append_attribute("y") = baseline + static_cast<int>(composer_drop * text_scale(scale));
        text.append_attribute("text-anchor") = "end";
        text.append_attribute("font-size") = fmt::format("{:.0f}px", composer_size * text_scale(scale)).c_str();
        text.text() = composer.c_str();
    }
    std::ostringstream markup;
    head.save(markup, "", pugi::format_raw | pugi::format_no_declaration);
    if (const std::string_view old = head_of(page); !old.empty())
        page.replace(old.data() - page.data(), old.size(), markup.view());
}

}  // namespace

void fit_title(std::string& page, const PageSetup& setup, double scale) {
    pugi::xml_document head;
    head.load_string(std::string(head_of(page)).c_str());
    if (!setup.is_own) return;  // another program's score has a head of its own design
    const std::string title = clean_text(std::string_view(setup.title).substr(0, most_measured_bytes));
    const int text_width = units_a_tenth * (setup.paper.width - left_margin - other_margins);
    const int baseline = head.select_node("//@y").attribute().as_int();
    for (const auto& [size, most_lines] : title_styles) {
        std::vector<std::string> lines = title.size() <= surely_fitting_bytes
                                             ? std::vector{title}
                                             : broken_into_lines(title, 1.0 * text_width / size);
        if (lines.size() > most_lines) {
            if (size != title_styles.back().size) continue;
            lines.resize(most_lines);
            lines.back() += "…";
        }
        return set_head(page, lines, size, baseline, setup, scale, setup.composer);
    }
}

void number_page(std::string& page, std::size_t number, const PageSetup& setup, double scale) {
    set_head(page, {fmt::format("– {} –", number)}, 288, 195, setup, scale);
}

}  // namespace earscore
