// The browser sets text and draws. In place of a PDF or a PNG it is given the SVG: see web/site/drawings.js.

#include <emscripten/val.h>

#include <nlohmann/json.hpp>

#include "engraving/engraver.h"
#include "engraving/verovio/fonts.h"

namespace earscore {

std::vector<std::string> filled_lines(const std::string& text, double ems) {
    return emscripten::vecFromJSArray<std::string>(emscripten::val::module_property("filledLines")(text, ems));
}

void earscore_draw_pdf(const std::vector<std::string>& drawings, std::optional<PaperSize> paper, std::string& pdf) {
    const PaperSize size = paper.value_or(size_of(Paper::a4));
    pdf = nlohmann::json{{"pages", drawings}, {"millimetres", {size.width / 10.0, size.height / 10.0}}}.dump(
        -1, ' ', false, nlohmann::json::error_handler_t::replace);
}

void earscore_draw_png(const std::string& drawing, std::string& png) { png = drawing; }

}  // namespace earscore
