#include "server/shown_score.h"

#include <algorithm>
#include <span>
#include <tuple>

#include "notation/excerpts.h"
#include "notation/notate.h"
#include "numeric/indices.h"

namespace earscore {
namespace {

/// An index changes whenever an earlier note is added, and every later line with it.
void name_heads_by_id(Score& score, const std::vector<NoteId>& ids) {
    for (ScorePart& part : score.parts) {
        for (Bar& bar : part.bars) for_each_head(bar, [&](NoteHead& head) { head.note = ids[head.note]; });
    }
}

/// Whether all that is printed is the same in both, but for notes and chords.
bool have_same_frame(const Transcription& a, const Transcription& b) {
    const auto of_beat = [](const Beat& beat) { return std::tie(beat.time, beat.downbeat, beat.signature); };
    const auto of_pedal = [](const Pedal& span) { return std::tie(span.down, span.up, span.part); };
    const auto of_part = [](const Part& part) { return std::tie(part.program, part.name); };
    const auto rest_of = [](const Transcription& one) {
        return std::tie(one.spanners, one.keys, one.tempi, one.dynamics, one.clefs, one.hints, one.style, one.swing);
    };
    return rest_of(a) == rest_of(b) && b.lyrics.empty() &&
           std::ranges::equal(a.grid.beats, b.grid.beats, {}, of_beat, of_beat) &&
           std::ranges::equal(a.performance.pedal, b.performance.pedal, {}, of_pedal, of_pedal) &&
           std::ranges::equal(a.performance.parts, b.performance.parts, {}, of_part, of_part);
}

/// What is left of a list without the beginning and the end that it shares with another, but for one item on each side.
template <class Item>
std::span<const Item> differing(const std::vector<Item>& items, const std::vector<Item>& others, const auto& are_same) {
    const int most = std::min(count(items), count(others));
    int head = 0;
    while (head < most && are_same(items[head], others[head])) ++head;
    if (head == count(items) && head == count(others)) return {};
    int tail = 0;
    while (head + tail < most && are_same(items.rbegin()[tail], others.rbegin()[tail])) ++tail;
    return {items.begin() + std::max(0, head - 1), items.end() - std::max(0, tail - 1)};
}

}  // namespace

ShownScore show_score(const Transcription& piece) {
    Score score = notate_as_played(piece);
    name_heads_by_id(score, score.note_ids);
    const int bars = count(score.parts.front().bars);
    return {std::move(score), {0, bars}};
}

ShownScore show_score(const Transcription& piece, const Transcription& before, const Score& shown_before) {
    constexpr int reach = 3;  // bars, within which a note can change accidentals, tuplet numbers and the like
    if (!is_written_bar_by_bar(piece) || !have_same_frame(piece, before)) return show_score(piece);
    const std::vector<BarSpan> spans = bars_of(piece);
    if (count(spans) != count(shown_before.parts.front().bars)) return show_score(piece);
    std::optional<std::pair<Fraction, Fraction>> extent;
    const auto touch = [&](Fraction from, Fraction to) {
        extent = {std::min(extent ? extent->first : from, from), std::max(extent ? extent->second : to, to)};
    };
    const auto position = [&](Seconds time) {
        return Fraction(
            static_cast<std::int64_t>(std::clamp<double>(piece.grid.position_at(time), -most_bars, most_notes)));
    };
    for (const auto& [one, other] : {std::pair(&piece, &before), std::pair(&before, &piece)}) {
        const auto same_note = [&](const WrittenNote& a, const WrittenNote& b) {
            const Note& x = one->performance.notes[&a - one->notes.data()];
            const Note& y = other->performance.notes[&b - other->notes.data()];
            return a == b && std::tie(x.onset, x.offset, x.pitch) == std::tie(y.onset, y.offset, y.pitch);
        };
        // With a note on either side, to which a dynamic or a pedal mark may move.
        for (const WrittenNote& note : differing(one->notes, other->notes, same_note))
            touch(note.rhythm.onset, note.end());
        for (const ChordChange& chord : differing(one->chords, other->chords, std::equal_to{}))
            touch(position(chord.time), position(chord.time));
    }
    if (!extent) return {shown_before, {0, 0}};
    const int first = std::max(0, bar_at(spans, extent->first) - reach);
    const int last = std::min(count(spans), bar_at(spans, extent->second) + 1 + reach);
    if (first == 0) return show_score(piece);  // its pickup, and so every number, may have changed
    Score fresh = notate_bars(piece, first, last);
    name_heads_by_id(fresh, fresh.note_ids);
    Score score = shown_before;
    for (int part = 0; part < count(score.parts); ++part)
        std::ranges::move(fresh.parts[part].bars, score.parts[part].bars.begin() + first);
    return {std::move(score), {first, last}};
}

}  // namespace earscore
