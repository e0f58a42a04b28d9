#include <algorithm>
#include <span>

#include "notation/staff.h"
#include "numeric/indices.h"

namespace earscore {
namespace {

int flags_of(const Event& event) {
    int flags = 0;
    for (Fraction value = event.value; !event.heads.empty() && value < 1; value = value * 2) ++flags;
    return flags;
}

/// Where the stretch of the bar that is beamed as one, and that holds `onset`, ends.
Fraction group_end(const Voice& voice, const BarSpan& bar, Fraction onset) {
    const auto end_of_unit = [&](Fraction unit) { return unit * ((onset / unit).floor() + 1); };
    const auto holds_only = [&](Fraction unit, const auto& test) {
        const Fraction end = end_of_unit(unit);
        return std::ranges::all_of(voice, [&](const Event& event) {
            return event.onset + event.duration <= end - unit || event.onset >= end || test(event);
        });
    };
    const auto is_eighth = [](const Event& event) { return !event.heads.empty() && event.duration == Fraction(1, 2); };
    const Fraction length = bar.beat_length * bar.beats;
    if (bar.beat_length <= Fraction(1, 2)) {  // in twos, with a three at the end of an odd bar
        const Fraction end = end_of_unit(bar.beat_length * 2);
        return end + bar.beat_length >= length ? length : end;
    }
    if (bar.beat_length.numerator() % 3 == 0)
        return end_of_unit(bar.beat_length < 3 || holds_only(3, is_eighth) ? bar.beat_length : 1);
    const Fraction wide = bar.beat_length == 1 && bar.beats == 3 ? 3 : 2;
    return end_of_unit(bar.beats != 5 && bar.beats != 7 && holds_only(wide, is_eighth) ? wide : 1);
}

void join(std::span<Event> group) {
    const auto decided = std::ranges::find_if(group, [](const Event& event) { return event.stem != Stem::free; });
    const Stem stem = decided == group.end() ? Stem::free : decided->stem;
    for (int i = 0; i < count(group); ++i) {
        Event& event = group[i];
        event.stem = stem;
        for (int level = 1; level <= flags_of(event); ++level) {
            const bool before = i > 0 && flags_of(group[i - 1]) >= level;
            const bool after = i + 1 < count(group) && flags_of(group[i + 1]) >= level;
            // A lone short note points to the one that it shares its part of the beat with.
            const bool forward = i == 0 || (i + 1 < count(group) && (event.onset / (event.duration * 2)).is_whole());
            event.beams.push_back(before && after ? Beam::through
                                  : before        ? Beam::end
                                  : after         ? Beam::begin
                                  : forward       ? Beam::forward_hook
                                                  : Beam::backward_hook);
        }
    }
}

}  // namespace

void add_beams(Voice& voice, const BarSpan& bar) {
    for (auto first = voice.begin(); first != voice.end();) {
        auto last = first + 1;
        if (flags_of(*first) > 0) {
            const Fraction end = group_end(voice, bar, first->onset);
            while (last != voice.end() && flags_of(*last) > 0 &&
                   (last->onset < end || (last->tuplet && !last->tuplet->first)))
                ++last;
        }
        if (last - first > 1) join({first, last});
        first = last;
    }
}

}  // namespace earscore
