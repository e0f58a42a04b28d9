#pragma once

// Plots, drawn as SVG. Coordinates are pixels from the top left.

#include <span>
#include <string>
#include <string_view>

namespace earscore {

struct Point {
    double x = 0;
    double y = 0;
};

struct Box {
    double left = 0;
    double top = 0;
    double width = 0;
    double height = 0;

    double right() const { return left + width; }
    double bottom() const { return top + height; }
};

struct Colour {
    int red = 0;
    int green = 0;
    int blue = 0;
};

/// Blue and orange can be told apart with any colour vision.
namespace colours {
inline constexpr Colour white{255, 255, 255}, faint{228, 228, 228}, grey{140, 140, 140}, ink{34, 34, 34};
inline constexpr Colour blue{0, 100, 180}, orange{215, 90, 0};
}  // namespace colours

/// `share` of the way from one colour to the other.
Colour blend(Colour from, Colour to, double share);

struct Lettering {
    enum Anchor { start, middle, end };

    double size = 12;
    Anchor anchor = start;
    Colour colour = colours::ink;
};

inline constexpr std::string_view picture_font = "Liberation Sans, Helvetica, Arial, sans-serif";

// For drawing on SVG that is not a `Picture`: "#0064b4"; a box's attributes; a <text> element.
std::string hex(Colour colour);
std::string svg_place(Box box);
std::string svg_text(Point baseline, std::string_view words, Lettering lettering);

class Picture {
public:
    static constexpr double width = 1400;
    static constexpr double margin = 64;

    /// Starts a picture under a title and a line of explanation.
    Picture(std::string_view title, std::string_view caption);

    /// Room for the next thing, between the margins and below all that came before.
    Box add_row(double height, double space_above = 34);

    void fill(Box box, Colour colour);
    void outline(Box box, Colour colour, double thickness = 1);
    void line(std::span<const Point> points, Colour colour, double thickness = 1);
    void line(Point from, Point to, Colour colour, double thickness = 1);
    void text(Point baseline, std::string_view words, Lettering lettering = {});
    /// `shades` has rows of `columns` from the top down; 255 is white.
    void image(Box box, std::span<const unsigned char> shades, int columns);

    std::string svg() const;
    /// The same at the top of a page of any size, which has these proportions.
    std::string svg_page(double height_over_width) const;

private:
    std::string body_;
    double bottom_ = 0;
};

/// Maps a range of values onto a box, with y going up.
struct Axes {
    Box box;
    Point least;
    Point most;

    double x(double value) const { return box.left + box.width * (value - least.x) / (most.x - least.x); }
    double y(double value) const { return box.bottom() - box.height * (value - least.y) / (most.y - least.y); }

    /// The frame, with minutes and seconds below it.
    void draw_times(Picture& picture) const;
    /// Round numbers at the left, with faint lines across, under a label.
    void draw_scale(Picture& picture, std::string_view label) const;
};

}  // namespace earscore
