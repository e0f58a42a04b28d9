#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

namespace earscore {

/// A rising function, straight between its points. Beyond them it has the slope `beyond`.
struct Curve {
    struct Point {
        double x = 0;
        double y = 0;
    };

    std::vector<Point> points;
    double beyond = 1;

    /// A point that does not lie after the last one is ignored, and one that lies below it is raised.
    void add(double x, double y) {
        if (points.empty() || x > points.back().x)
            points.push_back({x, points.empty() ? y : std::max(y, points.back().y)});
    }

    double operator()(double x) const {
        const auto after = std::ranges::upper_bound(points, x, {}, &Point::x);
        if (after == points.begin()) return after->y + beyond * (x - after->x);
        const Point before = *std::prev(after);
        if (after == points.end()) return before.y + beyond * (x - before.x);
        return std::lerp(before.y, after->y, (x - before.x) / (after->x - before.x));
    }
};

}  // namespace earscore
