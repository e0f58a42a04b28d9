#include <c_wrapper.h>
#include <fmt/format.h>

#include <memory>
#include <mutex>

#include "earscore/error.h"
#include "engraving/engraver.h"
#include "platform/installation.h"

namespace earscore {

std::vector<std::string> engrave_pages(const std::string& musicxml) {
    static std::mutex verovio;  // it keeps its log and its counters in globals
    const std::scoped_lock lock(verovio);
    enableLog(false);
    const std::unique_ptr<void, void (*)(void*)> toolkit(vrvToolkit_constructorNoResource(), vrvToolkit_destructor);
    const std::filesystem::path fonts = data_folder() / "verovio";
    if (!vrvToolkit_setResourcePath(toolkit.get(), fonts.c_str()))
        throw Error("the music font in " + fonts.string() + " is missing or damaged");
    // A unit is half a staff space: 8 gives a staff of 6.4 mm, usual for piano music.
    const std::string options = fmt::format(
        R"({{"inputFrom": "musicxml", "pageWidth": {}, "pageHeight": {}, "unit": 8, "footer": "none", "xmlIdSeed": 1,
            "pageMarginLeft": 130, "pageMarginRight": 110, "pageMarginTop": 110, "pageMarginBottom": 110,
            "spacingSystem": 8, "spacingStaff": 10, "justifyVertically": true, "justificationBraceGroup": 0.2,
            "svgViewBox": true, "svgFormatRaw": true, "removeIds": true}})",
        page_width, page_height);
    vrvToolkit_setOptions(toolkit.get(), options.c_str());
    if (!vrvToolkit_loadData(toolkit.get(), musicxml.c_str())) throw Error("the score cannot be engraved");
    std::vector<std::string> pages;
    for (int page = 1; page <= vrvToolkit_getPageCount(toolkit.get()); ++page)
        pages.emplace_back(vrvToolkit_renderToSVG(toolkit.get(), page, false));
    return pages;
}

void earscore_engrave_svg(const std::string& musicxml, std::string& svg) {
    const std::vector<std::string> pages = engrave_pages(musicxml);
    const std::size_t height = pages.size() * page_height;
    svg = fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>)"
                      "\n"
                      R"(<svg xmlns="http://www.w3.org/2000/svg" width="{}mm" height="{}mm" viewBox="0 0 {} {}">)"
                      R"(<rect width="100%" height="100%" fill="white"/>)",
                      page_width / 10, height / 10, page_width, height);
    for (std::size_t page = 0; page < pages.size(); ++page) {
        svg += fmt::format("\n<svg y=\"{}\" width=\"{}\" height=\"{}\">{}</svg>", page * page_height, page_width,
                           page_height, pages[page]);
    }
    svg += "\n</svg>\n";
}

}  // namespace earscore
