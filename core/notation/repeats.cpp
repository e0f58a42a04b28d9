#include "notation/repeats.h"

#include <algorithm>
#include <span>

#include "notation/excerpts.h"
#include "numeric/indices.h"
#include "numeric/rounding.h"

namespace earscore {
namespace {

bool have_same_notes(const Event& a, const Event& b) {
    const auto is_same = [](const NoteHead& one, const NoteHead& other) {
        return one.pitch == other.pitch && one.tied_on == other.tied_on && one.tied_back == other.tied_back;
    };
    return a.onset == b.onset && a.duration == b.duration && std::ranges::equal(a.heads, b.heads, is_same) &&
           std::ranges::equal(a.graces, b.graces, is_same);
}

bool have_same_notes(const Score& score, int one, int other) {
    const auto same_voice = [](const Voice& a, const Voice& b) {
        return std::ranges::equal(a, b, [](const Event& x, const Event& y) { return have_same_notes(x, y); });
    };
    const auto same_staff = [&](const StaffBar& a, const StaffBar& b) {
        return std::ranges::equal(a.voices, b.voices, same_voice);
    };
    return std::ranges::all_of(score.parts, [&](const ScorePart& part) {
        const Bar& a = part.bars[one];
        const Bar& b = part.bars[other];
        return a.signature == b.signature && a.key == b.key && std::ranges::equal(a.staves, b.staves, same_staff);
    });
}

std::optional<Mark> last_dynamic_in(std::span<const Bar> bars) {
    std::optional<Mark> last;
    for (const Bar& bar : bars) {
        for (const Mark& mark : bar.marks) last = mark.kind == Mark::Kind::dynamic ? mark : last;
    }
    return last;
}

/// What follows a repeat goes on as loudly as the second playing ended.
void carry_on(const std::optional<Mark>& dynamic, Bar& bar) {
    if (dynamic && std::ranges::count(bar.marks, Mark::Kind::dynamic, &Mark::kind) == 0)
        bar.marks.insert(bar.marks.begin(), {.kind = dynamic->kind, .text = dynamic->text});
}

void fold(ScorePart& part, int first, int again, int alike) {
    const int length = again - first;
    std::vector<Bar> after = closed_excerpt(part, again + alike, count(part.bars));
    const std::optional<Mark> last_dynamic = last_dynamic_in(std::span(part.bars).subspan(again, alike));
    part.bars = closed_excerpt(part, 0, again);
    part.bars[first].repeat_begins = first > 0;
    part.bars.back().repeat_ends = true;
    for (int bar = alike; bar < length; ++bar) {
        part.bars[first + bar].ending = 1;
        after[bar - alike].ending = 2;
    }
    if (!after.empty()) carry_on(last_dynamic, after.front());
    std::ranges::move(after, std::back_inserter(part.bars));
}

}  // namespace

void fold_repeats(Score& score, const Transcription& transcription) {
    if (transcription.repeats.empty()) return;
    const std::vector<BarSpan> spans = bars_of(transcription);
    const auto bar_from = [&](Seconds time) {
        return static_cast<int>(
            std::ranges::lower_bound(spans, nearest(transcription.grid.position_at(time)), {}, &BarSpan::first_beat) -
            spans.begin());
    };
    int untouched = count(spans);  // from the end, so that the earlier bars keep their indices
    for (auto repeat = transcription.repeats.rbegin(); repeat != transcription.repeats.rend(); ++repeat) {
        const int first = bar_from(repeat->from);
        const int again = bar_from(repeat->to);
        if (again <= first || 2 * again - first > untouched) continue;
        int alike = 0;
        while (first + alike < again && have_same_notes(score, first + alike, again + alike)) ++alike;
        if (2 * alike < again - first) continue;
        for (ScorePart& part : score.parts) fold(part, first, again, alike);
        untouched = first;
    }
}

}  // namespace earscore
