#include "review/summary_picture.h"

#include <fmt/format.h>

#include <sstream>
#include <utility>

#include "numeric/indices.h"
#include "numeric/quantile.h"
#include "reviewing/wording.h"

namespace earscore {
namespace {

// A picture is 1400 wide, and is printed as wide as the paper.
constexpr double text_size = 22;
constexpr double scale_size = 17;
constexpr double line_height = 31;
constexpr std::size_t line_length = 105;  // bytes
constexpr int most_lines = 3;             // of one sentence
constexpr double chart_height = 230;
constexpr double chart_gap = 90;
constexpr double take_height = 30;
constexpr int most_bar_numbers = 24;
constexpr int most_takes_drawn = 8;
constexpr double darkest_faults = 4;

void write(Picture& picture, const std::string& sentence, Colour colour = colours::ink) {
    std::vector<std::string> lines{""};
    std::istringstream words(sentence);
    for (std::string word; words >> word; lines.back() += word + " ") {
        if (lines.back().size() + word.size() > line_length) lines.emplace_back();
    }
    if (count(lines) > most_lines) lines[most_lines - 1] += "…";
    for (int line = 0; line < std::min(count(lines), most_lines); ++line)
        picture.text({Picture::margin, picture.add_row(line_height, 0).bottom()}, lines[line],
                     {text_size, Lettering::start, colour});
}

/// Room for a figure of each bar that any take reaches, under a heading and over the bars' numbers.
Axes add_bar_axes(Picture& picture, const Review& review, std::string_view heading, double height) {
    int first = count(review.bars);
    int last = 0;
    for (const TakeReview& take : review.takes) {
        first = std::min(first, take.bars.front().bar);
        last = std::max(last, take.bars.back().bar);
    }
    Axes axes{picture.add_row(height, chart_gap), {first - 0.5, 0}, {last + 0.5, 1}};
    picture.text({axes.box.left, axes.box.top - text_size / 2}, heading, {text_size});
    for (const WeakPassage& passage : review.passages) {
        const double left = axes.x(passage.first_bar - 0.5);
        picture.fill({left, axes.box.bottom(), axes.x(passage.last_bar + 0.5) - left, 5}, colours::orange);
    }
    picture.outline(axes.box, colours::grey);
    for (int bar = first; bar <= last; bar += (last - first) / most_bar_numbers + 1)
        picture.text({axes.x(bar), axes.box.bottom() + text_size + 3}, review.bars[bar],
                     {scale_size, Lettering::middle});
    return axes;
}

std::span<const TakeReview> drawn_takes(const Review& review) {
    return std::span(review.takes).last(std::min(count(review.takes), most_takes_drawn));
}

void draw_figure(Picture& picture, const Review& review, std::string_view heading, double PlayedBar::* figure) {
    Axes axes = add_bar_axes(picture, review, heading, chart_height);
    std::vector<double> values{1};
    for (const TakeReview& take : drawn_takes(review)) {
        for (const PlayedBar& bar : take.bars) values.push_back(bar.*figure);
    }
    constexpr double lines = 4;
    const double step = 10 * std::ceil(1.1 * quantile(values, 0.97) / lines / 10 + 0.01);
    axes.most.y = lines * step;
    for (int line = 1; line <= lines; ++line) {
        const double y = axes.y(line * step);
        if (line < lines) picture.line({axes.box.left, y}, {axes.box.right(), y}, colours::faint);
        picture.text({axes.box.left - 6, y + 6}, fmt::format("{:g}", line * step), {scale_size, Lettering::end});
    }
    for (const TakeReview& take : drawn_takes(review)) {
        const bool is_last = &take == &review.takes.back();
        std::vector<std::vector<Point>> curves;
        int next = -1;
        for (const PlayedBar& bar : take.bars) {
            if (bar.*figure <= 0) continue;
            if (bar.bar != std::exchange(next, bar.bar + 1)) curves.emplace_back();
            for (const double side : {-0.3, 0.3})
                curves.back().push_back({axes.x(bar.bar + side), axes.y(std::min(bar.*figure, axes.most.y))});
        }
        for (const auto& curve : curves)
            picture.line(curve, is_last ? colours::blue : colours::grey, is_last ? 3.5 : 1.5);
    }
}

void draw_faults(Picture& picture, const Review& review) {
    const auto takes = drawn_takes(review);
    const Axes axes =
        add_bar_axes(picture, review, count(takes) > 1 ? "Faults in each bar, take by take" : "Faults in each bar",
                     take_height * count(takes));
    const double width = axes.x(1) - axes.x(0);
    for (int row = 0; row < count(takes); ++row) {
        const double top = axes.box.top + take_height * row;
        if (count(takes) > 1)
            picture.text({axes.box.left - 6, top + text_size},
                         std::to_string(count(review.takes) - count(takes) + row + 1), {scale_size, Lettering::end});
        for (const PlayedBar& bar : takes[row].bars) {
            const double shade = bar.faults == 0 ? 0 : 0.3 + 0.7 * bar.faults / darkest_faults;
            picture.fill({axes.x(bar.bar - 0.5), top + 1, width, take_height - 2},
                         blend(colours::faint, colours::orange, shade));
            if (bar.faults > 0 && width > scale_size)
                picture.text({axes.x(bar.bar), top + text_size}, std::to_string(bar.faults),
                             {scale_size, Lettering::middle});
        }
    }
}

}  // namespace

Picture summary_picture(const Review& review) {
    Picture picture("", "");
    write(picture, review.title);
    for (const TakeReview& take : drawn_takes(review))
        write(picture, take.name + ": " + in_words(review, take), blend(colours::ink, colours::grey, 0.5));
    picture.add_row(0, line_height / 2);
    if (review.takes.back().findings.empty()) write(picture, "No faults were found.");
    for (const WeakPassage& passage : review.passages) write(picture, "Work on " + in_words(review, passage));
    for (const std::string& line : trends_in_words(review)) write(picture, line);
    draw_figure(picture, review, "Tempo in each bar, in beats a minute", &PlayedBar::tempo);
    draw_figure(picture, review, "Loudness in each bar, from 1 to 127", &PlayedBar::loudness);
    draw_faults(picture, review);
    return picture;
}

}  // namespace earscore
