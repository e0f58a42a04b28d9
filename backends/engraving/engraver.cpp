#include "engraving/engraver.h"

#include <fmt/format.h>

#include "earscore/formats.h"
#include "engraving/sections.h"
#include "numeric/indices.h"
#include "posix/module.h"

namespace earscore {
namespace {

int bars_on(std::string_view page) {
    constexpr std::string_view bar = R"(class="measure">)";
    int bars = 0;
    for (std::size_t at = page.find(bar); at != std::string_view::npos; at = page.find(bar, at + 1)) ++bars;
    return bars;
}

Engraving engrave(const std::string& musicxml, bool keep_ids) {
    Sections sections(musicxml);
    const PageSetup setup = sections.page_setup();
    std::vector<std::string> pages;
    double scale = 1;
    while (!sections.are_done()) {
        const int before = count(pages);
        module_function<decltype(earscore_engrave)>("engraving", "earscore_engrave")(sections.next(), setup, keep_ids,
                                                                                     scale, pages);
        std::vector<int> bars;
        for (int page = before; page < count(pages); ++page) bars.push_back(bars_on(pages[page]));
        pages.resize(before + sections.keep_pages(bars));
    }
    return {setup.paper, std::move(pages)};
}

std::string draw_pdf(const std::vector<std::string>& drawings, std::optional<PaperSize> paper) {
    std::string pdf;
    module_function<decltype(earscore_draw_pdf)>("engraving", "earscore_draw_pdf")(drawings, paper, pdf);
    return pdf;
}

}  // namespace

std::vector<std::string> to_svg_pages(const std::string& musicxml) { return engrave(musicxml, true).pages; }

std::string engrave_line(const std::string& musicxml, int width) {
    std::string svg;
    module_function<decltype(earscore_engrave_line)>("engraving", "earscore_engrave_line")(musicxml, width, svg);
    return svg;
}

PaperSize paper_of(const std::string& musicxml) { return Sections(musicxml).page_setup().paper; }

std::string to_svg(const Engraving& engraving) {
    const auto& [paper, pages] = engraving;
    const auto [page_width, page_height] = paper;
    const std::size_t height = pages.size() * page_height;
    std::string svg =
        fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>)"
                    "\n"
                    R"(<svg xmlns="http://www.w3.org/2000/svg" width="{}mm" height="{}mm" viewBox="0 0 {} {}">)"
                    R"(<rect width="100%" height="100%" fill="white"/>)",
                    page_width / 10.0, static_cast<double>(height) / 10, page_width, height);
    for (std::size_t page = 0; page < pages.size(); ++page) {
        fmt::format_to(std::back_inserter(svg), "\n<svg y=\"{}\" width=\"{}\" height=\"{}\">{}</svg>",
                       page * page_height, page_width, page_height, pages[page]);
    }
    svg += "\n</svg>\n";
    return svg;
}

std::string to_pdf(const Engraving& engraving) { return draw_pdf(engraving.pages, engraving.paper); }

std::string to_svg(const std::string& musicxml) { return to_svg(engrave(musicxml, false)); }

std::string to_pdf(const std::string& musicxml) { return to_pdf(engrave(musicxml, false)); }

std::string convert_picture(const std::string& svg, Format format) {
    if (format != Format::png) return format == Format::pdf ? draw_pdf({svg}, std::nullopt) : svg;
    std::string png;
    module_function<decltype(earscore_draw_png)>("engraving", "earscore_draw_png")(svg, png);
    return png;
}

std::string image_uri(std::span<const unsigned char> shades, int columns) {
    std::string uri;
    module_function<decltype(earscore_encode_image)>("engraving", "earscore_encode_image")(shades, columns, uri);
    return uri;
}

}  // namespace earscore
