#include "notation/line_breaks.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>

#include "notation/excerpts.h"
#include "numeric/indices.h"

namespace earscore {
namespace {

// A dynamic programme over the bar lines: total[last] = min over first of total[first] + the square of how far the line
// from `first` to `last` is from being full. A line that was there before costs nothing.
constexpr double best_fill = 0.88;
constexpr double crowding = 2.5;  // a line that is too full counts as so many times further out
constexpr double new_line_cost = 0.01;
constexpr double last_line_share = 0.25;
constexpr double emptiest_kept = 0.5;
constexpr double fullest_kept = 1.15;

// In staff spaces, about as the engraver sets them.
constexpr double clef_width = 8;  // with the brace and the margins
constexpr double name_width = 10;
constexpr double sign_width = 1.1;  // of an accidental
constexpr double bar_line_width = 2;
constexpr double signature_width = 3;
constexpr double grace_width = 1.6;
constexpr double narrowest_note = 1.9;
constexpr double quarter_width = 3.6;
constexpr double spacing_power = 0.6;

/// Leaves in a bar beside a line only what reaches into that: so an edit there seldom changes the line, and little is
/// laid out.
void thin_out(Bar& bar, bool comes_before) {
    using enum Mark::Kind;
    std::erase_if(bar.marks, [](const Mark& mark) {
        return mark.kind == tempo || mark.kind == dynamic || mark.kind == chord_symbol || mark.kind == swing;
    });
    for (StaffBar& staff : bar.staves) {
        const auto reaches_over = [&](const Voice& voice) {
            if (std::ranges::any_of(voice, [](const Event& event) {
                    return event.articulation.slur_begins || event.articulation.slur_ends;
                }))
                return true;
            return !voice.empty() && std::ranges::any_of((comes_before ? voice.back() : voice.front()).heads,
                                                         comes_before ? &NoteHead::tied_on : &NoteHead::tied_back);
        };
        if (std::ranges::none_of(staff.voices, reaches_over))
            staff.voices = {{{.onset = bar.start, .duration = bar.signature.bar_length() - bar.start}}};
    }
}

double width_of(const Score& score, int index) {
    const Bar& top = score.parts.front().bars[index];
    std::map<Fraction, double> extras{{top.signature.bar_length(), 0}};  // by onset
    for (const ScorePart& part : score.parts) {
        for (const StaffBar& staff : part.bars[index].staves) {
            for (const Voice& voice : staff.voices) {
                for (const Event& event : voice) {
                    const bool has_sign = std::ranges::any_of(
                        event.heads, [](const NoteHead& head) { return head.accidental != Accidental::none; });
                    extras[event.onset] =
                        std::max(extras[event.onset], (has_sign ? sign_width : 0) + grace_width * count(event.graces));
                }
            }
        }
    }
    const Bar* before = index > 0 ? &score.parts.front().bars[index - 1] : nullptr;
    double width = bar_line_width + (!before || before->signature != top.signature ? signature_width : 0);
    if (before && before->key.fifths != top.key.fifths)
        width += sign_width * std::max(std::abs(top.key.fifths), std::abs(before->key.fifths));
    for (auto now = extras.begin(), next = std::next(now); next != extras.end(); now = next++)
        width += now->second + std::max(narrowest_note, quarter_width * std::pow((next->first - now->first).to_double(),
                                                                                 spacing_power));
    return width;
}

}  // namespace

std::vector<int> break_into_lines(const Score& score, double width, const std::set<int>& former) {
    const std::vector<Bar>& bars = score.parts.front().bars;
    std::vector<double> widths;
    for (int bar = 0; bar < count(bars); ++bar) widths.push_back(width_of(score, bar));
    const double names = score.parts.front().shows_name ? name_width : 0;
    std::vector<double> totals(bars.size() + 1, std::numeric_limits<double>::infinity());
    std::vector<int> origins(bars.size() + 1);
    totals[0] = 0;
    for (int first = 0; first < count(bars); ++first) {
        const double room =
            width - clef_width - std::abs(bars[first].key.fifths) * sign_width - (first == 0 ? names : 0);
        const auto former_end = former.contains(first) ? former.upper_bound(first) : former.end();
        double taken = 0;
        for (int last = first + 1; last <= count(bars); ++last) {
            const double fill = (taken += widths[last - 1]) / std::max(room, 1.0);
            if (fill > fullest_kept && last > first + 1) break;
            const bool is_last = last == count(bars);
            const bool was_there =
                former_end != former.end() && *former_end == last && (fill > emptiest_kept || is_last);
            const double slack = fill > best_fill ? crowding * (fill - best_fill) : best_fill - fill;
            const double cost =
                was_there ? 0 : new_line_cost + slack * slack * (is_last && fill < best_fill ? last_line_share : 1);
            if (totals[first] + cost < totals[last])
                std::tie(totals[last], origins[last]) = std::pair(totals[first] + cost, first);
        }
    }
    std::vector<int> breaks{count(bars)};
    while (breaks.back() > 0) breaks.push_back(origins[breaks.back()]);
    std::ranges::reverse(breaks);
    return breaks;
}

std::vector<int> even_breaks(const ScorePart& part, int bars) {
    std::vector<int> breaks{0};
    int on_the_line = part.bars.front().number == 0 ? -1 : 0;
    for (int bar = 0; bar < count(part.bars); bar += std::max(1, part.bars[bar].rest_bars)) {
        if (on_the_line++ != bars || (bars > 2 && bar + 1 == count(part.bars))) continue;
        breaks.push_back(bar);
        on_the_line = 1;
    }
    breaks.push_back(count(part.bars));
    return breaks;
}

Score line_of(const Score& score, int first, int last) {
    Score line;
    for (const ScorePart& part : score.parts) {
        const int from = std::max(0, first - 1);
        ScorePart& own =
            line.parts.emplace_back(ScorePart{part.name, part.program, part.transposition,
                                              closed_excerpt(part, from, std::min(count(part.bars), last + 1)),
                                              part.short_name, part.shows_name, part.tuning, part.capo});
        for (int bar = 0; bar < count(own.bars); ++bar)
            own.bars[bar].before = from + bar == first || from + bar == last ? Break::page : Break::none;
        if (from < first) thin_out(own.bars.front(), true);
        if (last < count(part.bars)) thin_out(own.bars.back(), false);
    }
    return line;
}

}  // namespace earscore
