#include "review/mark_shapes.h"

#include <fmt/format.h>

#include "model/names.h"
#include "reviewing/wording.h"

namespace earscore {
namespace {

struct Shape {
    Colour colour;
    const char* path;  // in staff spaces
};

// In the order of the kinds. The colours are Okabe and Ito's, darkened to show on paper.
constexpr std::array<Shape, 6> shapes{{
    {{205, 45, 0}, "M-1.05 -.9h2.1v1.8h-2.1z"},                                    // a box
    {colours::blue, "M-1.1 0a1.1 1.1 0 1 0 2.2 0a1.1 1.1 0 1 0 -2.2 0"},           // a ring
    {{170, 50, 140}, "M-.6 -.6l1.2 1.2m0 -1.2l-1.2 1.2"},                          // a cross
    {{170, 110, 0}, "M-.7 -.9h1.4l-1.4 1.8h1.4z"},                                 // an hourglass
    {{0, 125, 90}, "M.1 .8h.3a.65 .65 0 0 0 0 -1.3h-1.4m.6 -.55l-.6 .55l.6 .55"},  // an arrow that turns back
    {{95, 95, 95}, "M-.9 -.8l.8 .8l-.8 .8m1 -1.6l.8 .8l-.8 .8"},                   // two arrowheads onward
}};
constexpr double stroke_width = 0.22;
constexpr double legend_step = 13;  // staff spaces
constexpr double legend_size = 1.6;

}  // namespace

Colour colour_of(Finding::Kind kind) { return shapes.at(static_cast<std::size_t>(kind)).colour; }

std::string mark_shape(Finding::Kind kind, Point middle, double space) {
    // Verovio's style sheet strokes every path in its `color`.
    return fmt::format(
        R"svg(<path transform="translate({:.1f} {:.1f}) scale({:.1f})" d="{}" color="{}" stroke="currentColor" )svg"
        R"(stroke-width="{}" stroke-linecap="round" stroke-linejoin="round" fill="none"/>)",
        middle.x, middle.y, space, shapes.at(static_cast<std::size_t>(kind)).path, hex(colour_of(kind)), stroke_width);
}

std::string mark_words(std::string_view words, Point baseline, Lettering lettering) {
    const std::string text = svg_text(baseline, words, lettering);
    return fmt::format(R"(<g font-family="{}" font-weight="bold">{}</g>)", picture_font, text);
}

std::string mark_legend(Point start, double space) {
    std::string legend;
    for (std::size_t index = 0; index < shapes.size(); ++index, start.x += legend_step * space) {
        const auto kind = static_cast<Finding::Kind>(index);
        legend += mark_shape(kind, start, 0.8 * space) +
                  mark_words(name_of(kind), {start.x + 1.5 * space, start.y + 0.55 * space},
                             {legend_size * space, Lettering::start, colour_of(kind)});
    }
    return legend;
}

}  // namespace earscore
