#pragma once

// What depends on the fonts of this machine.

#include <string>
#include <vector>

namespace earscore {

/// An empty square takes the place of each letter that no font has, since librsvg would draw a huge box.
std::string with_drawable_letters(const std::string& svg);

/// UTF-8 text in the score's typeface, broken into lines of up to `ems`, each as full as can be.
std::vector<std::string> filled_lines(const std::string& text, double ems);

}  // namespace earscore
