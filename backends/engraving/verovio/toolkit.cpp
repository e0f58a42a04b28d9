#include "engraving/verovio/toolkit.h"

#include <c_wrapper.h>

#include <algorithm>
#include <limits>

#include "earscore/error.h"
#include "posix/installation.h"

namespace earscore {
namespace {

std::mutex turns;

}  // namespace

Toolkit::Toolkit() : verovio_(nullptr, vrvToolkit_destructor) {
    const std::scoped_lock lock(turns);
    const DecimalPoints points;
    enableLog(false);
    verovio_.reset(vrvToolkit_constructorNoResource());
    const std::filesystem::path fonts = data_folder() / "verovio";
    if (!vrvToolkit_setResourcePath(verovio_.get(), fonts.c_str()))
        throw Error("the music font in " + fonts.string() + " is missing or damaged");
}

std::vector<std::string> Toolkit::engrave(const std::string& musicxml, const std::string& options,
                                          std::optional<int> only) {
    const std::scoped_lock lock(turns);
    const DecimalPoints points;
    vrvToolkit_setOptions(verovio_.get(), options.c_str());
    if (!vrvToolkit_loadData(verovio_.get(), musicxml.c_str())) throw Error("the score cannot be engraved");
    const int last = std::min(vrvToolkit_getPageCount(verovio_.get()), only.value_or(std::numeric_limits<int>::max()));
    std::vector<std::string> pages;
    for (int page = only ? last : 1; page <= last; ++page)
        pages.emplace_back(vrvToolkit_renderToSVG(verovio_.get(), page, false));
    return pages;
}

}  // namespace earscore
