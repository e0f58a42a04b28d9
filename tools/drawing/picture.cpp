#include "drawing/picture.h"

#include <fmt/format.h>

#include <array>
#include <cmath>

#include "engraving/engraver.h"
#include "numeric/rounding.h"
#include "text/unicode.h"

namespace earscore {
namespace {

std::string escaped(std::string_view words) {
    std::string text;
    for (const char letter : clean_text(words))
        text += letter == '<' ? "&lt;" : letter == '>' ? "&gt;" : letter == '&' ? "&amp;" : std::string(1, letter);
    return text;
}

/// The least of `steps` that divides a range into at most `most` parts.
double step_for(double range, int most, std::span<const double> steps) {
    const auto found = std::ranges::lower_bound(steps, range / most);
    return found == steps.end() ? std::ceil(range / most / steps.back()) * steps.back() : *found;
}

}  // namespace

std::string hex(Colour colour) { return fmt::format("#{:02x}{:02x}{:02x}", colour.red, colour.green, colour.blue); }

std::string svg_place(Box box) {
    return fmt::format(R"(x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}")", box.left, box.top, box.width,
                       box.height);
}

std::string svg_text(Point baseline, std::string_view words, Lettering lettering) {
    constexpr std::array anchors{"start", "middle", "end"};
    return fmt::format("<text x=\"{:.1f}\" y=\"{:.1f}\" font-size=\"{}\" text-anchor=\"{}\" fill=\"{}\">{}</text>\n",
                       baseline.x, baseline.y, lettering.size, anchors.at(lettering.anchor), hex(lettering.colour),
                       escaped(words));
}

Colour blend(Colour from, Colour to, double share) {
    const auto mix = [&](int a, int b) { return nearest(std::lerp(a, b, std::clamp(share, 0.0, 1.0))); };
    return {mix(from.red, to.red), mix(from.green, to.green), mix(from.blue, to.blue)};
}

Picture::Picture(std::string_view title, std::string_view caption) {
    text({margin, 38}, title, {.size = 22});
    text({margin, 62}, caption, {.size = 14, .colour = blend(colours::ink, colours::grey, 0.5)});
    bottom_ = 62;
}

Box Picture::add_row(double height, double space_above) {
    bottom_ += space_above + height;
    return {margin, bottom_ - height, width - 1.5 * margin, height};
}

void Picture::fill(Box box, Colour colour) {
    body_ += fmt::format("<rect {} fill=\"{}\"/>\n", svg_place(box), hex(colour));
}

void Picture::outline(Box box, Colour colour, double thickness) {
    body_ += fmt::format("<rect {} fill=\"none\" stroke=\"{}\" stroke-width=\"{}\"/>\n", svg_place(box), hex(colour),
                         thickness);
}

void Picture::line(std::span<const Point> points, Colour colour, double thickness) {
    body_ += "<polyline points=\"";
    for (const Point point : points) body_ += fmt::format("{:.1f},{:.1f} ", point.x, point.y);
    body_ += fmt::format("\" fill=\"none\" stroke=\"{}\" stroke-width=\"{}\"/>\n", hex(colour), thickness);
}

void Picture::line(Point from, Point to, Colour colour, double thickness) {
    line(std::array{from, to}, colour, thickness);
}

void Picture::text(Point baseline, std::string_view words, Lettering lettering) {
    body_ += svg_text(baseline, words, lettering);
}

void Picture::image(Box box, std::span<const unsigned char> shades, int columns) {
    body_ += fmt::format("<image {} preserveAspectRatio=\"none\" href=\"{}\"/>\n", svg_place(box),
                         image_uri(shades, columns));
}

std::string Picture::svg_page(double height_over_width) const {
    return fmt::format(R"(<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {} {:.0f}">{}</svg>)", width,
                       std::max(width * height_over_width, bottom_ + margin), svg());
}

std::string Picture::svg() const {
    return fmt::format(R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}" )"
                       R"(font-family="{3}">)"
                       "\n<rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n{2}</svg>\n",
                       width, std::ceil(bottom_ + 44), body_, picture_font);
}

void Axes::draw_times(Picture& picture) const {
    const double step =
        step_for(most.x - least.x, 16, std::array{1.0, 2.0, 5.0, 10.0, 30.0, 60.0, 120.0, 300.0, 600.0});
    picture.outline(box, colours::grey);
    for (auto time = static_cast<int>(std::ceil(least.x / step) * step); time <= most.x; time += nearest(step)) {
        picture.line({x(time), box.bottom()}, {x(time), box.bottom() + 4}, colours::grey);
        picture.text({x(time), box.bottom() + 16}, fmt::format("{}:{:02}", time / 60, time % 60),
                     {11, Lettering::middle});
    }
}

void Axes::draw_scale(Picture& picture, std::string_view label) const {
    const double step = step_for(most.y - least.y, 8, std::array{0.1, 0.25, 1.0, 2.0, 5.0, 10.0, 20.0, 50.0, 100.0});
    for (auto steps = static_cast<int>(std::ceil(least.y / step)); steps * step <= most.y; ++steps) {
        picture.line({box.left, y(steps * step)}, {box.right(), y(steps * step)}, colours::faint);
        picture.text({box.left - 6, y(steps * step) + 4}, fmt::format("{:g}", steps * step), {11, Lettering::end});
    }
    picture.text({box.left, box.top - 8}, label, {.size = 13});
}

}  // namespace earscore
