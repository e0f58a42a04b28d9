#include "edit_checks.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "editing/bar_ranges.h"
#include "model/changes.h"
#include "model/names.h"
#include "notation/excerpts.h"
#include "notation/notate.h"
#include "server/shown_score.h"

namespace earscore {
namespace {

DrawnEdit draw_taps(const Transcription& piece, int bar, Random& random) {
    const std::vector<BarSpan> spans = bars_of(piece);
    const int number = first_bar_number(piece, spans);
    const int first = std::clamp(bar - number, 0, count(spans) - 1);
    const int last = std::min(count(spans) - 1, first + 2);
    const bool marks_downbeats = random.chance(0.5);
    std::vector<std::string> taps;
    for (int beat = std::max(1, spans[first].first_beat); beat < spans[last].end_beat(); ++beat) {
        taps.push_back(fmt::format(R"({{"time":{},"downbeat":{}}})",
                                   piece.grid.time_at(beat + random.uniform(-0.1, 0.1)),
                                   marks_downbeats && spans[bar_at(spans, beat)].first_beat == beat));
    }
    return {fmt::format(R"({{"edit":"hints","taps":[{}]}})", fmt::join(taps, ",")),
            {},
            BarRange{first + number, last + number}};
}

/// The bars of the score before the edit that it names, or in which its notes stand before or after it.
std::pair<int, int> touched_bars(const Transcription& before, const DrawnEdit& edit, const Transcription& after) {
    const std::vector<BarSpan> spans = bars_of(before);
    const int number = first_bar_number(before, spans);
    if (edit.bars) return {edit.bars->first - number, edit.bars->last ? *edit.bars->last - number : count(spans)};
    const NoteId newest = std::ranges::max(before.notes, {}, &WrittenNote::id).id;
    std::pair touched(count(spans), 0);
    for (const Transcription* piece : {&before, &after}) {
        for (const WrittenNote& note : piece->notes) {
            if (note.id <= newest && std::ranges::count(edit.notes, note.id) == 0) continue;
            touched = {
                std::min(touched.first, bar_at(spans, note.rhythm.onset)),
                std::max({touched.second, bar_at(spans, note.rhythm.onset), bar_at(spans, note.end().ceil() - 1)})};
        }
    }
    return touched;
}

/// By their times in milliseconds, without their numbers, and with ids on their note heads.
std::map<long long, std::vector<Bar>> bars_by_time(const Transcription& piece) {
    const std::vector<BarSpan> spans = bars_of(piece);
    std::map<long long, std::vector<Bar>> bars;
    for (ScorePart& part : notate_as_played(piece, {.chord_symbols = true}).parts) {
        for (int index = 0; index < count(spans); ++index) {
            Bar& bar =
                bars[std::llround(1000 * piece.grid.time_at(spans[index].first_beat))].emplace_back(part.bars[index]);
            bar.number = 0;
            for_each_head(bar, [&](NoteHead& head) { head.note = piece.notes[head.note].id; });
        }
    }
    return bars;
}

std::string difference(const std::vector<Bar>& before, const std::vector<Bar>& after) {
    const auto xml = [](const std::vector<Bar>& bars) {
        Score score;
        for (const Bar& bar : bars) score.parts.push_back({.bars = {bar}});
        std::string text = to_musicxml(score);
        std::erase_if(text, [](char letter) { return letter == ' ' || letter == '\n'; });
        return text;
    };
    const std::string was = xml(before);
    const std::string is = xml(after);
    const auto at = static_cast<std::size_t>(std::ranges::mismatch(was, is).in1 - was.begin()) - 30;
    return was.substr(at, 130) + " is now " + is.substr(at, 130);
}

void compare_far_bars(const Transcription& before, const DrawnEdit& edit, const Transcription& after,
                      std::vector<std::string>& faults) {
    const auto [first, last] = touched_bars(before, edit, after);
    const auto now = bars_by_time(after);
    const Seconds start = after.grid.time_at(bars_of(after).front().first_beat);
    const Seconds end = after.grid.time_at(bars_of(after).back().end_beat());
    for (int index = -1; const auto& [time, bar] : bars_by_time(before)) {
        ++index;
        if (index >= first - 2 && index <= last + 2) continue;
        const auto same = now.lower_bound(time - 1);
        // Without its first or last note, a score begins or ends elsewhere.
        const bool is_at_an_end = same == now.begin() || same == now.end() || std::next(same) == now.end();
        if (is_at_an_end && !edit.notes.empty() &&
            (start != before.grid.time_at(bars_of(before).front().first_beat) ||
             end != before.grid.time_at(bars_of(before).back().end_beat())))
            continue;
        if (same == now.end() || same->first > time + 1) {
            faults.push_back(fmt::format("the bar at index {} has moved, for an edit of {} to {}", index, first, last));
        } else if (same->second != bar) {
            faults.push_back(fmt::format("the bar at index {} differs, for an edit of {} to {}: {}", index, first, last,
                                         difference(bar, same->second)));
        }
    }
}

void compare_locked_notes(const Transcription& before, const DrawnEdit& edit, const Transcription& after,
                          std::vector<std::string>& faults) {
    using enum NoteField;
    const bool has_same_beats = std::ranges::equal(before.grid.beats, after.grid.beats, {}, &Beat::time, &Beat::time);
    for (const WrittenNote& note : before.notes) {
        if (note.locked.empty() || std::ranges::count(edit.notes, note.id) > 0) continue;
        const auto now = std::ranges::find(after.notes, note.id, &WrittenNote::id);
        if (now == after.notes.end()) {
            if (note.rhythm.role != Role::ornament) faults.push_back(fmt::format("note {} is gone", note.id));
            continue;
        }
        const auto keeps = [&](NoteField field, bool is_same) {
            if (note.locked.has(field) && !(now->locked.has(field) && is_same))
                faults.push_back(fmt::format(
                    "note {} has lost its {}: at {} for {}, now at {} for {}", note.id, name_of(field),
                    to_string(note.rhythm.onset), to_string(note.rhythm.value), to_string(now->rhythm.onset),
                    to_string(now->rhythm.value) + (now->locked.has(field) ? "" : ", unlocked")));
        };
        keeps(hand, now->staff == note.staff);
        keeps(voice, now->voice == note.voice);
        keeps(spelling, now->spelling == note.spelling);
        keeps(role, now->rhythm.role == note.rhythm.role);
        // On other beats, a rhythm stays where it was in time.
        const auto stays = [&](Fraction was, Fraction is) {
            return has_same_beats
                       ? was == is
                       : std::abs(after.grid.position_at(before.grid.time_at(was.to_double())) - is.to_double()) < 0.5;
        };
        keeps(onset, stays(note.rhythm.onset, now->rhythm.onset));
        keeps(value, !has_same_beats || now->rhythm.value == note.rhythm.value);
    }
}

/// An edit of the beats may overrule those in its own bars, if it names them exactly.
void compare_locked_beats(const Transcription& before, const DrawnEdit& edit, const Transcription& after,
                          std::vector<std::string>& faults) {
    const std::vector<BarSpan> spans = bars_of(before);
    const auto [first, last] = touched_bars(before, edit, after);
    const bool counts_anew = edit.bars && edit.json.find("key") == std::string::npos;
    for (int index = 0; index < count(before.grid.beats); ++index) {
        const Beat& beat = before.grid.beats[index];
        const int bar = bar_at(spans, index);
        if (counts_anew && bar >= first - 1 && bar <= (edit.bars->last ? last : first + 1)) continue;
        const auto now = std::ranges::find(after.grid.beats, beat.time, &Beat::time);
        if (beat.locked.time && (now == after.grid.beats.end() || !now->locked.time))
            faults.push_back(fmt::format("the tap at {} is gone", beat.time));
        if (beat.locked.bar_line && !beat.locked.time && (now == after.grid.beats.end() || !now->downbeat))
            faults.push_back(fmt::format("the bar line at {} is gone", beat.time));
    }
}

}  // namespace

DrawnEdit draw_edit(const Transcription& piece, Random& random) {
    const int index = random.between(0, count(piece.notes) - 1);
    const NoteId id = piece.notes[index].id;
    const NoteId later = piece.notes[std::min(count(piece.notes) - 1, index + random.between(1, 6))].id;
    const auto of_notes = [&](const char* kind, const std::string& rest, NoteIdList notes) {
        return DrawnEdit{fmt::format(R"({{"edit":"{}","notes":[{}]{}}})", kind, fmt::join(notes, ","), rest), notes};
    };
    const std::vector<BarSpan> spans = bars_of(piece);
    const int last_bar = first_bar_number(piece, spans) + count(spans) - 1;
    BarRange bars{random.between(1, std::max(1, last_bar))};
    if (random.chance(0.85)) bars.last = std::min(last_bar, bars.first + random.between(0, 5));
    const auto of_bars = [&](const char* kind, const std::string& rest) {
        return DrawnEdit{fmt::format(R"({{"edit":"{}","bars":"{}-{}"{}}})", kind, bars.first,
                                     bars.last ? std::to_string(*bars.last) : "", rest),
                         {},
                         bars};
    };
    const auto one_of = [&](const char* key, const std::vector<const char*>& texts) {
        return fmt::format(R"(,"{}":"{}")", key, random.pick(texts));
    };
    const Seconds time = std::max(0.0, piece.performance.notes[index].onset + random.uniform(-0.3, 0.3));
    switch (random.between(0, 21)) {
        case 0:
            return {
                fmt::format(R"({{"edit":"add","onset":{},"pitch":{}}})", time, random.between(36, 90)), {}, {}, time};
        case 1: return {fmt::format(R"({{"edit":"add","beside":{}}})", id), {id}};
        case 2: return of_notes("delete", "", {id});
        case 3: return of_notes("delete", "", {id, later});
        case 4:
            return of_notes("move", fmt::format(R"(,"semitones":{})", random.pick(std::array{-12, -1, 1, 2, 12})),
                            {id});
        case 5: return of_notes("move", fmt::format(R"(,"seconds":{})", random.uniform(-0.5, 0.5)), {id});
        case 6: return of_notes("move", one_of("beats", {"1/4", "-1/4", "1/3", "-1"}), {id});
        case 7: return of_notes("hand", "", {id});
        case 8: return of_notes("hand", "", {id, later});
        case 9: return of_notes("voice", fmt::format(R"(,"voice":{})", random.between(1, 4)), {id});
        case 10: return of_notes("value", one_of("quarters", {"1/4", "1/3", "1/2", "1", "3/2", "2", "4"}), {id});
        case 11: return of_notes("spell", "", {id});
        case 12: return of_notes("spanner", one_of("kind", {"slur", "crescendo"}), {id, later});
        case 13: return of_bars("hints", one_of("time-signature", {"2/4", "3/4", "4/4", "6/8"}));
        case 14: return of_bars("hints", one_of("tempo", {"60", "90", "140"}));
        case 15: return of_bars("hints", one_of("key", {"Eb", "f#m", "C"}));
        case 16:
            return of_bars("hints", random.chance(0.5) ? one_of("shortest", {"8", "16"}) : one_of("tuplets", {"none"}));
        case 17: return of_bars("hints", random.chance(0.5) ? one_of("split", {"C4"}) : one_of("swing", {"on", "off"}));
        case 18: return of_bars(random.chance(0.5) ? "halve" : "double", "");
        case 19: return of_bars("forget", one_of("hint", {"key", "shortest"}));
        case 20:
            return {
                fmt::format(R"({{"edit":"bar-lines","bar":{},"beats":{}}})", bars.first, random.chance(0.5) ? 1 : -1),
                {},
                BarRange{bars.first}};
        default: return draw_taps(piece, bars.first, random);
    }
}

std::vector<std::string> broken_promises(const Transcription& before, const DrawnEdit& edit,
                                         const Transcription& after) {
    std::vector<std::string> faults;
    compare_far_bars(before, edit, after, faults);
    compare_locked_notes(before, edit, after, faults);
    if (show_score(after, before, show_score(before).score).score.parts != show_score(after).score.parts)
        faults.emplace_back("the page would show another score");
    compare_locked_beats(before, edit, after, faults);
    return faults;
}

}  // namespace earscore
