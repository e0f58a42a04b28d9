#pragma once

#include <optional>
#include <vector>

#include "drawing/picture.h"

namespace earscore {

struct HeatMap {
    std::string title;
    std::vector<std::string> rows;
    std::vector<std::string> columns;                ///< each is broken at its last hyphen
    std::vector<std::optional<double>> percentages;  ///< row by row
};

/// Each cell shows its number, on a colour that is full at 50.
void draw_heat_map(Picture& picture, Box box, const HeatMap& map);

}  // namespace earscore
