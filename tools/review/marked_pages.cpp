#include "review/marked_pages.h"

#include <fmt/format.h>

#include "engraving/engraver.h"
#include "numeric/indices.h"
#include "review/engraved_places.h"
#include "review/mark_shapes.h"
#include "reviewing/wording.h"

namespace earscore {
namespace {

// In staff spaces.
constexpr double label_size = 1.7;
constexpr double letter_width = 1.05;
constexpr double sign_width = 2.6;
constexpr double extra_offset = 1.7;  // to the right of the note that it is marked beside
constexpr double above_staff = 2.4;
constexpr double above_system = 3.4;
constexpr int most_shifts = 4;      // of a label that is in another's way
constexpr int furthest_steps = 12;  // of an extra note's cross from its neighbour, which may be on the wrong staff

constexpr double tint = 0.13;
constexpr Colour failing_colour{255, 170, 0};
constexpr Colour improved_colour{0, 170, 90};
constexpr Point legend_start{150, 48};  // tenths of a millimetre from the bottom left corner
constexpr double legend_space = 16;

bool overlap(Box one, Box other) {
    return one.left < other.right() && other.left < one.right() && one.top < other.bottom() && other.top < one.bottom();
}

int letters_in(std::string_view words) {
    return static_cast<int>(std::ranges::count_if(words, [](unsigned char byte) { return (byte & 0xC0U) != 0x80; }));
}

std::string shading(Box box, Colour colour, double opacity) {
    return fmt::format(R"(<rect {} fill="{}" fill-opacity="{}" stroke-width="0"/>)", svg_place(box), hex(colour),
                       opacity);
}

class PageMarker {
public:
    PageMarker(const Review& review, const std::string& page) : review_(review), places_(places_on(page)) {}

    std::string marks() {
        std::string marks;
        for (const BarTrend& trend : review_.trends) marks += trend_mark(trend);
        const std::vector<Finding>& findings = review_.takes.back().findings;
        for (int index = 0; index < count(findings); ++index) {
            if (const std::string mark = finding_mark(findings[index]); !mark.empty())
                marks += fmt::format(R"(<g class="finding" data-finding="{}">{}</g>)", index, mark);
        }
        return marks;
    }

private:
    /// Words, perhaps after a sign, as near to `middle` as other labels allow. They give way in the `direction` of y.
    std::string label(Point middle, double direction, double space, const std::string& words, Colour colour,
                      std::optional<Finding::Kind> sign = {}) {
        const double lead = sign ? sign_width * space : 0;
        const double width = lead + letter_width * space * letters_in(words);
        Box box{middle.x - (sign ? lead : width) / 2, middle.y - space, width, 2 * space};
        for (int shift = 0; shift < most_shifts; ++shift) {
            if (std::ranges::none_of(labels_, [&](Box other) { return overlap(box, other); })) break;
            box.top += direction * box.height;
        }
        labels_.push_back(box);
        const double y = box.top + space;
        return shading(box, colours::white, 0.75) + (sign ? mark_shape(*sign, {middle.x, y}, space) : "") +
               mark_words(words, {box.left + (lead + width) / 2, y + 0.6 * space},
                          {label_size * space, Lettering::middle, colour});
    }

    std::string trend_mark(const BarTrend& trend) {
        const auto bar = places_.bars.find(trend.bar);
        if (bar == places_.bars.end() || trend.kind == BarTrend::Kind::unsteady) return "";
        const auto [box, space] = bar->second;
        const bool fails = trend.kind == BarTrend::Kind::always_fails;
        const Colour colour = fails ? failing_colour : improved_colour;
        return shading(box, colour, tint) + label({box.left + box.width / 2, box.bottom() + above_system * space}, 1,
                                                  space, fails ? "always" : "better", blend(colour, colours::ink, 0.5));
    }

    std::string skip_mark(const Finding& finding) {
        std::string mark;
        for (auto bar = places_.bars.lower_bound(finding.bar); bar != places_.bars.upper_bound(finding.last_bar);
             ++bar) {
            const auto [box, space] = bar->second;
            const Colour colour = colour_of(finding.kind);
            if (mark.empty())
                mark = label({box.left + space, box.top - above_system * space}, -1, space, "skipped", colour,
                             finding.kind);
            mark += shading(box, colour, tint) +
                    fmt::format(R"(<path d="M{:.0f} {:.0f}L{:.0f} {:.0f}" color="{}" stroke-width="{:.0f}"/>)",
                                box.left, box.bottom(), box.right(), box.top, hex(colour), space / 5);
        }
        return mark;
    }

    /// The sign goes on the note, and its name outside the staff: above the first staff, and below any other.
    std::string note_mark(const Finding& finding, NotePlace note, const BarPlace& bar) {
        const double space = bar.space;
        if (finding.kind == Finding::Kind::extra) {
            note.head.x += extra_offset * space;
            note.head.y -= std::clamp(finding.steps, -furthest_steps, furthest_steps) * space / 2;
        }
        const bool is_above = note.staff_top <= bar.box.top;
        const double y = is_above ? std::min(note.staff_top, note.head.y) - above_staff * space
                                  : std::max(note.staff_bottom, note.head.y) + above_staff * space;
        const std::string words =
            finding.kind == Finding::Kind::missed ? "no " + note_word(finding.written_spelling)
            : finding.kind == Finding::Kind::extra
                ? "+" + note_word(finding.played_spelling)
                : note_word(finding.played_spelling) + " for " + note_word(finding.written_spelling);
        return label({note.head.x, y}, is_above ? -1 : 1, space, words, colour_of(finding.kind)) +
               mark_shape(finding.kind, note.head, space);
    }

    std::string finding_mark(const Finding& finding) {
        if (finding.kind == Finding::Kind::skip) return skip_mark(finding);
        const auto found = places_.bars.find(finding.bar);
        if (found == places_.bars.end()) return "";
        const BarPlace& bar = found->second;
        const auto own = places_.notes.find(finding.note);
        const NotePlace note = own != places_.notes.end()
                                   ? own->second
                                   : NotePlace{{bar.box.left + bar.space, bar.box.top}, bar.box.top, bar.box.bottom()};
        if (finding.written || finding.played) return note_mark(finding, note, bar);
        const std::string words = finding.kind == Finding::Kind::hesitation ? fmt::format("{:.1f} s", finding.delay)
                                  : finding.last_bar == finding.bar         ? "again"
                                                                    : "back from " + review_.bars[finding.last_bar];
        return label({note.head.x - bar.space, bar.box.top - above_system * bar.space}, -1, bar.space, words,
                     colour_of(finding.kind), finding.kind);
    }

    const Review& review_;
    EngravedPlaces places_;
    std::vector<Box> labels_;
};

}  // namespace

std::vector<std::string> marked_pages(const Review& review) {
    std::vector<std::string> pages = review.pages.empty() ? to_svg_pages(review.musicxml) : review.pages;
    const PaperSize paper = paper_of(review.musicxml);
    for (std::string& page : pages) {
        const std::string marks = PageMarker(review, page).marks();
        if (marks.empty()) continue;
        // The last group to close is the one that holds all the music, within the margins.
        page.insert(page.rfind("</g>"), marks);
        page.insert(page.rfind("</svg>"),
                    fmt::format(R"(<svg viewBox="0 0 {} {}" pointer-events="none">{}</svg>)", paper.width, paper.height,
                                mark_legend({legend_start.x, paper.height - legend_start.y}, legend_space)));
    }
    return pages;
}

}  // namespace earscore
