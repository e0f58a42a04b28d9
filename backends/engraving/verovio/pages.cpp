#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "engraving/engraver.h"
#include "engraving/verovio/page_heads.h"
#include "engraving/verovio/toolkit.h"

namespace earscore {

namespace {

constexpr double largest_scale = 20;  // Verovio's tallest page. Beyond it, each page is shrunk after it is laid out.

constexpr double usual_spacing = 0.25;
constexpr std::array other_spacings{0.22, 0.28};  // tried in turn, where the last bar would be alone on its line
constexpr std::size_t most_pages_tried_again = 3;

/// Verovio's staves cannot be made much smaller, so its page is made larger. The margins stay as wide on paper.
std::string options_for(const PageSetup& setup, double scale, std::size_t first_page, bool keep_ids,
                        double spacing = usual_spacing) {
    const auto margin = [&](int width) { return std::min(widest_margin, static_cast<int>(scale * width)); };
    const double last_system_fills_from = scale > 1 || setup.has_line_breaks ? 0.3 : 0.6;  // of the width
    // A unit is half a staff space, in tenths of a millimetre.
    return fmt::format(
        R"({{"inputFrom": "musicxml", "pageWidth": {}, "pageHeight": {}, "unit": {}, "footer": "none", "xmlIdSeed": {},
            "pageMarginLeft": {}, "pageMarginRight": {}, "pageMarginTop": {}, "pageMarginBottom": {},
            "spacingSystem": 8, "spacingStaff": 10, "justifyVertically": true, "justificationBraceGroup": 0.2,
            "minLastJustification": {}, "breaks": "{}", "spacingLinear": {}, "breaksNoWidow": true,
            "shrinkToFit": true, "svgViewBox": true, "svgFormatRaw": true, "removeIds": {}}})",
        std::lround(scale * setup.paper.width), std::lround(scale * setup.paper.height), setup.staff_size * 10 / 8,
        first_page, margin(left_margin), margin(other_margins), margin(other_margins), margin(other_margins),
        last_system_fills_from, setup.has_line_breaks ? "line" : "auto", spacing, !keep_ids);
}

bool ends_in_a_lone_bar(const std::vector<std::string>& pages) {
    constexpr std::string_view system = R"(class="system")";
    constexpr std::string_view bar = R"(class="measure")";
    const std::string& page = pages.back();
    const std::size_t last_system = page.rfind(system);
    return (pages.size() > 1 || page.find(system) != last_system) && page.find(bar, last_system) == page.rfind(bar);
}

/// The scale that a page's music takes up. Where that is taller than the page, Verovio enlarges the inner view box.
double scale_needed(const std::string& page, PaperSize paper) {
    constexpr std::string_view box = R"(viewBox="0 0 )";
    const std::size_t width = page.find(box, page.find("definition-scale")) + box.size();
    return std::strtod(&page.at(page.find(' ', width)), nullptr) / (units_a_tenth * paper.height);
}

}  // namespace

void earscore_engrave(const std::string& musicxml, const PageSetup& setup, bool keep_ids, double& scale,
                      std::vector<std::string>& pages) {
    const DecimalPoints points;
    const auto most_needed = [&](const std::vector<std::string>& own) {
        double needed = 0;
        for (const std::string& page : own) needed = std::max(needed, scale_needed(page, setup.paper));
        return needed;
    };
    std::vector<std::string> added;
    while (true) {
        added = Toolkit().engrave(musicxml, options_for(setup, scale, pages.size() + 1, keep_ids));
        const double needed = most_needed(added);
        if (needed < 1.005 * scale || scale >= largest_scale) break;
        scale = std::min(largest_scale, 1.04 * needed);  // the margins grow too
    }
    for (const double spacing : other_spacings) {
        if (!pages.empty() || scale > 1 || setup.has_line_breaks || added.size() > most_pages_tried_again ||
            !ends_in_a_lone_bar(added))
            break;
        std::vector<std::string> other = Toolkit().engrave(musicxml, options_for(setup, scale, 1, keep_ids, spacing));
        if (!ends_in_a_lone_bar(other) && other.size() <= added.size() && most_needed(other) < 1.005)
            added = std::move(other);
    }
    for (std::string& page : added) {
        if (pages.empty()) {
            fit_title(page, setup, scale);
        } else {
            number_page(page, pages.size() + 1, setup, scale);
        }
        pages.push_back(std::move(page));
    }
}

}  // namespace earscore
