#include <fmt/format.h>

#include "engraving/engraver.h"
#include "engraving/verovio/toolkit.h"

namespace earscore {

void earscore_engrave_line(const std::string& musicxml, int width, std::string& svg) {
    constexpr int staff_space = 18;  // in Verovio's units
    const std::string options =
        fmt::format(R"({{"inputFrom": "musicxml", "pageWidth": {}, "pageHeight": 60000, "unit": 9, "breaks": "encoded",
        "adjustPageHeight": true, "header": "none", "footer": "none", "pageMarginLeft": 50, "pageMarginRight": 10, "pageMarginTop": 20,
        "pageMarginBottom": 10, "spacingStaff": 10, "minLastJustification": 0.6, "svgViewBox": true, "svgFormatRaw": true}})",
                    width * staff_space);
    const bool is_first = musicxml.find("<print") < musicxml.find("</measure>");
    // Reading the fonts takes longer than engraving a line, so this toolkit is kept for good.
    static auto* const toolkit = new Toolkit;
    svg = toolkit->engrave(musicxml, options, is_first ? 1 : 2).front();
}

}  // namespace earscore
