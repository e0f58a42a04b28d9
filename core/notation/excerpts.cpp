#include "notation/excerpts.h"

#include <algorithm>
#include <span>
#include <utility>

#include "numeric/indices.h"

namespace earscore {
namespace {

/// The mark that began a line which no mark of the kind `end` has ended. Few lines are long, so few bars are searched.
std::optional<Mark::Kind> line_open_after(std::span<const Bar> bars, Mark::Kind end) {
    constexpr std::size_t longest_line = 32;  // bars
    using enum Mark::Kind;
    std::optional<Mark::Kind> open;
    for (const Bar& bar : bars.last(std::min(bars.size(), longest_line))) {
        for (const Mark& mark : bar.marks) {
            if (mark.kind == end) open.reset();
            if (end == pedal_up ? mark.kind == pedal_down : mark.kind == crescendo || mark.kind == diminuendo)
                open = mark.kind;
        }
    }
    return open;
}

void close_slurs(std::vector<Bar>& bars, int staff) {
    std::vector<Event*> events;
    for (Bar& bar : bars) {
        const int before = count(events);
        for (Voice& voice : bar.staves[staff].voices) {
            for (Event& event : voice) {
                if (!event.heads.empty()) events.push_back(&event);
            }
        }
        std::ranges::stable_sort(std::span(events).subspan(before), {}, &Event::onset);
    }
    bool is_open = false;
    for (Event* event : events) {
        Articulation& marks = event->articulation;
        if (event == events.front()) marks.slur_ends = false;
        if (marks.slur_ends && !is_open) events.front()->articulation.slur_begins = true;
        is_open = marks.slur_begins || (is_open && !marks.slur_ends);
    }
    if (!is_open) return;
    Articulation& marks = events.back()->articulation;
    marks.slur_ends = !std::exchange(marks.slur_begins, false);
}

}  // namespace

std::vector<Bar> closed_excerpt(const ScorePart& part, int first, int last) {
    std::vector<Bar> bars(part.bars.begin() + first, part.bars.begin() + last);
    if (bars.empty()) return bars;
    const std::span<const Bar> all(part.bars);
    using enum Mark::Kind;
    for (const Mark::Kind end : {pedal_up, hairpin_end}) {
        if (const auto kind = line_open_after(all.first(first), end))
            bars.front().marks.insert(bars.front().marks.begin(), {.kind = *kind, .onset = bars.front().start});
        if (line_open_after(all.first(last), end))
            bars.back().marks.push_back({.kind = end, .onset = bars.back().signature.bar_length()});
    }
    for (int staff = 0; staff < count(bars.front().staves); ++staff) close_slurs(bars, staff);
    return bars;
}

}  // namespace earscore
