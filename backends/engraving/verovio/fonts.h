#pragma once

// What depends on the fonts of this machine.

#include <string>
#include <vector>

namespace earscore {

/// An empty square takes the place of each letter that no font has, since librsvg would draw a huge box.
std::string with_drawable_letters(const std::string& svg);

/// UTF-8 text in the score's typeface, broken into as few lines of `ems` as it takes, of about equal length.
std::vector<std::string> broken_into_lines(const std::string& text, double ems);

}  // namespace earscore
