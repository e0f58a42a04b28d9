#include <algorithm>
#include <set>

#include "notation/staff.h"

namespace earscore {
namespace {

struct TupletSpan {
    Fraction start;
    Fraction end;
    Tuplet tuplet;
};

/// The longest plain value (a power of two quarters) that is no longer than `length`.
Fraction longest_plain(Fraction length) {
    Fraction value = 8;
    while (value > length) value = value / 2;
    return value;
}

bool is_one_sign(Fraction length) {
    return length == longest_plain(length) || length == longest_plain(length) * Fraction(3, 2);
}

/// Finds the tuplets that one beat, or a part of one, needs for the points at which notes begin and end.
void find_tuplets(const std::set<Fraction>& points, Fraction start, Fraction length, std::vector<TupletSpan>& spans) {
    const Fraction end = start + length;
    const auto all_plain = [&](Fraction from, Fraction to) {
        return std::all_of(points.upper_bound(from), points.lower_bound(to), is_plain);
    };
    if (all_plain(start, end)) return;
    std::int64_t parts = 1;
    for (auto point = points.upper_bound(start); point != points.lower_bound(end); ++point) {
        parts = std::lcm(parts, ((*point - start) / length).denominator());
    }
    const Fraction middle = start + length / 2;
    const bool dotted = length.numerator() % 3 == 0;
    const bool one_half_plain = points.contains(middle) && (all_plain(start, middle) || all_plain(middle, end));
    if (dotted ? parts % 3 == 0 : parts % 2 == 0 && (parts > 6 || one_half_plain || length > 1)) {
        const int pieces = dotted ? 3 : 2;
        for (int piece = 0; piece < pieces; ++piece)
            find_tuplets(points, start + length * piece / pieces, length / pieces, spans);
        return;
    }
    int normal = dotted ? 3 : 1;
    while (std::int64_t{2} * normal < parts) normal *= 2;
    spans.push_back({start, end, {static_cast<int>(parts), normal, length / normal}});
}

class BarWriter {
public:
    BarWriter(const BarSpan& bar, const std::set<Fraction>& points)
        : bar_(bar), compound_(bar.beat_length.numerator() % 3 == 0) {
        for (int beat = 0; beat < bar.beats; ++beat)
            find_tuplets(points, bar.beat_length * beat, bar.beat_length, tuplets_);
    }

    /// The signs for a note or rest, in order. Only their times and values are set.
    std::vector<Event> spell(Fraction from, Fraction to, bool rest) const {
        std::vector<Event> events;
        for (const TupletSpan& span : tuplets_) {
            if (span.end <= from || span.start >= to) continue;
            if (from < span.start) spell_plain(from, span.start, rest, events);
            spell_in_tuplet(std::max(from, span.start), std::min(to, span.end), span, events);
            from = span.end;
        }
        if (from < to) spell_plain(from, to, rest, events);
        return events;
    }

private:
    static constexpr int half_bar = 1;
    static constexpr int beat = 2;

    static Event sign(Fraction onset, Fraction duration, Fraction written) {
        const Fraction value = longest_plain(written);
        return {.onset = onset,
                .duration = duration,
                .value = value,
                .dots = written == value       ? 0
                        : is_one_sign(written) ? 1
                                               : 2};
    }

    /// The length of the metre's units at a depth: the bar is 0, the beat 2.
    Fraction unit(int depth) const {
        if (depth < beat) return bar_.beat_length * (depth == half_bar && bar_.beats == 4 ? 2 : bar_.beats);
        if (depth == beat) return bar_.beat_length;
        return bar_.beat_length / (compound_ ? 3 : 2) / (1 << (depth - beat - 1));
    }

    int depth_of(Fraction point) const {
        int depth = 0;
        while (!(point / unit(depth)).is_whole()) ++depth;
        return depth;
    }

    /// Whether one sign may run over a point of the metre at `depth` without hiding it.
    bool may_cross(Fraction from, Fraction to, Fraction point, int depth, bool rest) const {
        const int start = depth_of(from);
        const bool threes = compound_ ? depth == beat + 1 : depth == beat && bar_.beats % 2 == 1;
        if (compound_ && depth <= beat) return start <= beat && depth_of(to) <= beat;
        if (rest) {
            const bool fills_a_unit = start < depth && to - from == unit(depth - 1);
            return fills_a_unit ||
                   (start < depth && depth > beat && (threes ? to - from == unit(depth) * 2 : unit(depth - 1) <= 1));
        }
        if (start <= depth) return true;
        // A syncopation: it starts one level below the point, and is symmetrical or runs on to a stronger one.
        const Fraction lead = point - from;
        return lead == unit(depth + 1) &&
               (to - point == lead || (to - point == lead * 2 && (depth >= beat || bar_.beats == 4)));
    }

    void spell_plain(Fraction from, Fraction to, bool rest, std::vector<Event>& events) const {
        int depth = 0;
        const auto first_after = [&](int level) { return unit(level) * ((from / unit(level)).floor() + 1); };
        while (first_after(depth) >= to && unit(depth) * 16 > to - from) ++depth;
        Fraction cut = first_after(depth);
        const bool is_a_unit = depth > 0 && to - from == unit(depth - 1) && depth_of(from) < depth;
        // Two dots are read easily only where a short note completes a beat or half a bar.
        const bool double_dotted = !rest && !compound_ && depth_of(from) < depth && unit(depth - 1) <= 2 &&
                                   to - from == unit(depth - 1) * Fraction(7, 8);
        if (double_dotted || (is_one_sign(to - from) && (is_a_unit || may_cross(from, to, cut, depth, rest)))) {
            events.push_back(sign(from, to - from, to - from));
            return;
        }
        if (depth_of(from) <= depth) {
            while (cut + unit(depth) < to) cut = cut + unit(depth);
        }
        spell_plain(from, cut, rest, events);
        spell_plain(cut, to, rest, events);
    }

    static void spell_in_tuplet(Fraction from, Fraction to, const TupletSpan& span, std::vector<Event>& events) {
        const Fraction stretch(span.tuplet.actual, span.tuplet.normal);
        while (from < to) {
            Fraction written = (to - from) * stretch;
            if (!is_one_sign(written)) written = longest_plain(written);
            Event& event = events.emplace_back(sign(from, written / stretch, written));
            event.tuplet = span.tuplet;
            event.tuplet->first = from == span.start;
            from = from + event.duration;
            event.tuplet->last = from == span.end;
        }
    }

    const BarSpan& bar_;
    bool compound_;
    std::vector<TupletSpan> tuplets_;
};

/// Puts a chord's notes on one of its signs, with the marks that belong on the first or last of them.
void dress(Event& event, const StaffChord& chord, Fraction bar_start) {
    const bool first = bar_start + event.onset == chord.onset;
    const bool last = bar_start + event.onset + event.duration == chord.end;
    event.heads = chord.heads;
    for (NoteHead& head : event.heads) {
        head.tied_back = !first;
        head.tied_on = !last;
    }
    if (first) {
        event.graces = chord.graces;
        event.articulation = chord.articulation;
    }
    event.articulation.staccato &= last;
    event.articulation.slur_ends = last && chord.articulation.slur_ends;
    event.articulation.fermata = last && chord.articulation.fermata;
}

}  // namespace

Voice write_voice(const std::vector<const StaffChord*>& chords, const BarSpan& bar, Fraction start) {
    const Fraction length = bar.beat_length * bar.beats;
    if (chords.empty() && start == 0) return {{.duration = length}};
    const auto within = [&](Fraction time) { return std::clamp(time - bar.start, Fraction(), length); };
    std::set<Fraction> points;
    for (const StaffChord* chord : chords) points.insert({within(chord->onset), within(chord->end)});
    const BarWriter writer(bar, points);

    Voice voice;
    const auto rest_until = [&](Fraction time) {
        if (start < time) std::ranges::move(writer.spell(start, time, true), std::back_inserter(voice));
    };
    for (const StaffChord* chord : chords) {
        rest_until(within(chord->onset));
        start = within(chord->end);
        for (Event& event : writer.spell(within(chord->onset), start, false)) {
            dress(event, *chord, bar.start);
            voice.push_back(std::move(event));
        }
    }
    rest_until(length);
    return voice;
}

}  // namespace earscore
