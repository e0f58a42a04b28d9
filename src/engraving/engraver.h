#pragma once

// The engraving module's entry points.

#include <string>
#include <vector>

namespace earscore {

/// An SVG document for each A4 page.
std::vector<std::string> engrave_pages(const std::string& musicxml);

extern "C" void earscore_engrave_svg(const std::string& musicxml, std::string& svg);
extern "C" void earscore_engrave_pdf(const std::string& musicxml, std::string& pdf);

inline constexpr int page_width = 2100;  ///< tenths of a millimetre
inline constexpr int page_height = 2970;

}  // namespace earscore
