#include <c_wrapper.h>
#include <fmt/format.h>

#include <clocale>
#include <memory>
#include <mutex>

#include "earscore/error.h"
#include "engraving/engraver.h"
#include "platform/installation.h"

namespace earscore {

namespace {

/// Verovio reads and writes numbers by the locale, which a host program may have set to one with decimal commas.
/// Its own remedy changes the locale of every thread.
class DecimalPoints {
public:
    DecimalPoints() = default;
    DecimalPoints(const DecimalPoints&) = delete;
    DecimalPoints& operator=(const DecimalPoints&) = delete;
    ~DecimalPoints() { freelocale(uselocale(before_)); }

private:
    locale_t before_ = uselocale(newlocale(LC_ALL_MASK, "C", nullptr));
};

}  // namespace

void earscore_engrave(const std::string& musicxml, bool keep_ids, std::vector<std::string>& pages) {
    static std::mutex verovio;  // it does not promise that two toolkits can work at once
    const std::scoped_lock lock(verovio);
    const DecimalPoints points;
    enableLog(false);
    const std::unique_ptr<void, void (*)(void*)> toolkit(vrvToolkit_constructorNoResource(), vrvToolkit_destructor);
    const std::filesystem::path fonts = data_folder() / "verovio";
    if (!vrvToolkit_setResourcePath(toolkit.get(), fonts.c_str()))
        throw Error("the music font in " + fonts.string() + " is missing or damaged");
    // A unit is half a staff space: 8 gives a staff of 6.4 mm, usual for piano music.
    const std::string options = fmt::format(
        R"({{"inputFrom": "musicxml", "pageWidth": {}, "pageHeight": {}, "unit": 8, "footer": "none", "xmlIdSeed": {},
            "pageMarginLeft": 130, "pageMarginRight": 110, "pageMarginTop": 110, "pageMarginBottom": 110,
            "spacingSystem": 8, "spacingStaff": 10, "justifyVertically": true, "justificationBraceGroup": 0.2,
            "svgViewBox": true, "svgFormatRaw": true, "removeIds": {}}})",
        page_width, page_height, pages.size() + 1, !keep_ids);
    vrvToolkit_setOptions(toolkit.get(), options.c_str());
    if (!vrvToolkit_loadData(toolkit.get(), musicxml.c_str())) throw Error("the score cannot be engraved");
    for (int page = 1; page <= vrvToolkit_getPageCount(toolkit.get()); ++page)
        pages.emplace_back(vrvToolkit_renderToSVG(toolkit.get(), page, false));
}

}  // namespace earscore
