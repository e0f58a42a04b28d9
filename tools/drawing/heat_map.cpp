#include "drawing/heat_map.h"

#include <fmt/format.h>

#include <cmath>

#include "numeric/indices.h"

namespace earscore {

void draw_heat_map(Picture& picture, Box box, const HeatMap& map) {
    const Box cells{box.left + 84, box.top + 32, box.width - 84, box.height - 32};
    const double width = cells.width / count(map.columns);
    const double height = cells.height / count(map.rows);
    picture.text({box.left, box.top - 8}, map.title, {.size = 14});
    for (int column = 0; column < count(map.columns); ++column) {
        const std::string& name = map.columns[column];
        const double x = cells.left + (column + 0.5) * width;
        picture.text({x, cells.top - 19}, name.substr(0, name.rfind('-')), {11, Lettering::middle});
        picture.text({x, cells.top - 6}, name.substr(name.rfind('-') + 1), {11, Lettering::middle});
    }
    for (int row = 0; row < count(map.rows); ++row) {
        const double top = cells.top + row * height;
        picture.text({cells.left - 6, top + height / 2 + 4}, map.rows[row], {12, Lettering::end});
        for (int column = 0; column < count(map.columns); ++column) {
            const std::optional<double> value = map.percentages[row * map.columns.size() + column];
            if (!value) continue;
            const double heat = std::sqrt(*value / 50);
            picture.fill({cells.left + column * width, top, width - 2, height - 2},
                         blend({244, 246, 248}, colours::blue, heat));
            picture.text({cells.left + (column + 0.5) * width, top + height / 2 + 3}, fmt::format("{:.1f}", *value),
                         {12, Lettering::middle, heat > 0.6 ? colours::white : colours::ink});
        }
    }
}

}  // namespace earscore
