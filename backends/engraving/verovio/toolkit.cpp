#include "engraving/verovio/toolkit.h"

#include <c_wrapper.h>

#include "earscore/error.h"
#include "posix/installation.h"

namespace earscore {
namespace {

// Reading the fonts takes longer than engraving a line, so a toolkit is kept; but not with a long score in it.
constexpr std::size_t largest_kept = 200'000;  // bytes of MusicXML

std::mutex turns;
std::unique_ptr<void, void (*)(void*)> kept(nullptr, vrvToolkit_destructor);

void* kept_toolkit() {
    if (kept) return kept.get();
    enableLog(false);
    kept.reset(vrvToolkit_constructorNoResource());
    const std::filesystem::path fonts = data_folder() / "verovio";
    if (vrvToolkit_setResourcePath(kept.get(), fonts.c_str())) return kept.get();
    kept.reset();
    throw Error("the music font in " + fonts.string() + " is missing or damaged");
}

}  // namespace

Toolkit::Toolkit(const std::string& musicxml, const std::string& options) : turn_(turns), verovio_(kept_toolkit()) {
    vrvToolkit_resetOptions(verovio_);
    vrvToolkit_setOptions(verovio_, options.c_str());
    if (!vrvToolkit_loadData(verovio_, musicxml.c_str())) throw Error("the score cannot be engraved");
    is_large_ = musicxml.size() > largest_kept;
}

Toolkit::~Toolkit() {
    if (is_large_) kept.reset();
}

int Toolkit::pages() const { return vrvToolkit_getPageCount(verovio_); }

std::string Toolkit::draw(int page) const { return vrvToolkit_renderToSVG(verovio_, page, false); }

}  // namespace earscore
