#include "notation/repeats.h"

#include <algorithm>

#include "notation/excerpts.h"
#include "numeric/indices.h"
#include "numeric/rounding.h"

namespace earscore {
namespace {

bool have_same_notes(const Event& a, const Event& b) {
    const auto is_same = [](const NoteHead& one, const NoteHead& other) {
        return one.pitch == other.pitch && one.tied_on == other.tied_on;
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

void fold(ScorePart& part, int first, int again, int alike) {
    const int length = again - first;
    std::vector<Bar> after = closed_excerpt(part, again + alike, count(part.bars));
    part.bars = closed_excerpt(part, 0, again);
    part.bars[first].repeat_begins = first > 0;
    part.bars.back().repeat_ends = true;
    for (int bar = alike; bar < length; ++bar) {
        part.bars[first + bar].ending = 1;
        after[bar - alike].ending = 2;
    }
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
        if (alike == 0) continue;
        for (ScorePart& part : score.parts) fold(part, first, again, alike);
        untouched = first;
    }
}

}  // namespace earscore
