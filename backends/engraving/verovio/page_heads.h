#pragma once

// The text at the top of Verovio's pages. It is set again after the music is laid out, and moves none of it.
// `scale` is how many times larger than its paper the page was laid out.

#include <string>

#include "engraving/engraver.h"

namespace earscore {

inline constexpr int left_margin = 130;  ///< tenths of a millimetre
inline constexpr int other_margins = 110;
inline constexpr int widest_margin = 500;  ///< that Verovio allows
inline constexpr int units_a_tenth = 10;   ///< of its SVG

/// Verovio sets a title on one line, however long. This makes it smaller, then breaks it, and at last cuts it short.
/// The composer stands under it, on the right.
void fit_title(std::string& page, const PageSetup& setup, double scale);

/// Verovio numbers each section's pages from 1.
void number_page(std::string& page, std::size_t number, const PageSetup& setup, double scale);

}  // namespace earscore
