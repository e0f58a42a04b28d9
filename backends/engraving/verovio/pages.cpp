#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "engraving/engraver.h"
#include "engraving/verovio/page_heads.h"
#include "engraving/verovio/toolkit.h"

namespace earscore {

namespace {

constexpr double largest_scale = 20;  // Verovio's tallest page. Beyond it, each page is shrunk after it is laid out.

/// Verovio's staves cannot be made much smaller, so its page is made larger. The margins stay as wide on paper.
std::string options_for(double scale, std::size_t first_page, bool keep_ids) {
    const auto margin = [&](int width) { return std::min(widest_margin, static_cast<int>(scale * width)); };
    const double last_system_fills_from = scale > 1 ? 0.3 : 0.8;  // of the width; alone on its page, it should
    // A unit is half a staff space: 8 gives a staff of 6.4 mm, usual for piano music.
    return fmt::format(
        R"({{"inputFrom": "musicxml", "pageWidth": {}, "pageHeight": {}, "unit": 8, "footer": "none", "xmlIdSeed": {},
            "pageMarginLeft": {}, "pageMarginRight": {}, "pageMarginTop": {}, "pageMarginBottom": {},
            "spacingSystem": 8, "spacingStaff": 10, "justifyVertically": true, "justificationBraceGroup": 0.2,
            "minLastJustification": {}, "shrinkToFit": true, "svgViewBox": true, "svgFormatRaw": true, "removeIds": {}}})",
        std::lround(scale * page_width), std::lround(scale * page_height), first_page, margin(left_margin),
        margin(other_margins), margin(other_margins), margin(other_margins), last_system_fills_from, !keep_ids);
}

std::vector<std::string> lay_out(const std::string& musicxml, const std::string& options) {
    const Toolkit toolkit(musicxml, options);
    std::vector<std::string> pages;
    for (int page = 1; page <= toolkit.pages(); ++page) pages.push_back(toolkit.draw(page));
    return pages;
}

/// The scale that a page's music takes up. Where that is taller than the page, Verovio enlarges the inner view box.
double scale_needed(const std::string& page) {
    constexpr std::string_view box = R"(viewBox="0 0 )";
    const std::size_t width = page.find(box, page.find("definition-scale")) + box.size();
    return std::strtod(&page.at(page.find(' ', width)), nullptr) / (units_a_tenth * page_height);
}

}  // namespace

void earscore_engrave(const std::string& musicxml, bool keep_ids, double& scale, std::vector<std::string>& pages) {
    const DecimalPoints points;
    std::vector<std::string> added;
    while (true) {
        added = lay_out(musicxml, options_for(scale, pages.size() + 1, keep_ids));
        double needed = 0;
        for (const std::string& page : added) needed = std::max(needed, scale_needed(page));
        if (needed < 1.005 * scale || scale >= largest_scale) break;
        scale = std::min(largest_scale, 1.04 * needed);  // the margins grow too
    }
    for (std::string& page : added) {
        if (pages.empty()) {
            fit_title(page, scale);
        } else {
            number_page(page, pages.size() + 1, scale);
        }
        pages.push_back(std::move(page));
    }
}

}  // namespace earscore
