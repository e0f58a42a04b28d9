#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

#include "earscore/error.h"
#include "musicxml/printed_score.h"
#include "numeric/indices.h"

namespace earscore {
namespace {

constexpr double slack = 1e-3;  // quarters: MusicXML's divisions round tuplets

/// Whether the bracket over a bar ends in a repeat sign, and so is not the one to leave by.
bool leads_back(const std::vector<PrintedBar>& bars, int bar) {
    while (bars[bar].times == 0 && bar + 1 < count(bars) && bars[bar + 1].endings == bars[bar].endings) ++bar;
    return bars[bar].times > 0;
}

std::vector<int> playing_order(const std::vector<PrintedBar>& bars) {
    const auto last_with = [&](bool PrintedBar::* sign, int before, int otherwise) {
        for (int bar = before - 1; bar >= 0; --bar) {
            if (bars[bar].*sign) return bar;
        }
        return otherwise;
    };
    std::vector<int> order;
    int section = 0;
    int pass = 1;
    bool has_jumped = false;
    for (int at = 0, steps = 0; at < count(bars); ++at) {
        if (++steps > most_notes) throw Error("its repeats make it too long");
        const PrintedBar& bar = bars[at];
        const bool follows_bracket = at > 0 && !bars[at - 1].endings.empty() && bar.endings.empty();
        if ((bar.starts_repeat || follows_bracket) && at != section) std::tie(section, pass) = std::pair(at, 1);
        if (!bar.endings.empty() && (has_jumped ? leads_back(bars, at) : std::ranges::count(bar.endings, pass) == 0))
            continue;
        order.push_back(at);
        if (has_jumped) {
            if (bar.fine) break;
            if (bar.to_coda) at = std::max(at, last_with(&PrintedBar::coda, count(bars), 0) - 1);
        } else if (bar.times > 0 && (pass < bar.times || !bar.endings.empty())) {
            ++pass;
            at = section - 1;
        } else if (bar.da_capo || bar.dal_segno) {
            has_jumped = true;
            at = (bar.dal_segno ? last_with(&PrintedBar::segno, at + 1, 0) : 0) - 1;
        } else if (bar.times > 0) {
            std::tie(section, pass) = std::pair(at + 1, 1);
        }
    }
    return order;
}

/// `missing` quarters of a pickup lie before `start`.
void add_beats(const PrintedBar& bar, double start, double length, double missing, UnfoldedScore& score) {
    const double step = bar.signature.beat_length().to_double();
    for (int beat = 0; beat * step - missing < length - slack && count(score.beats) < most_notes; ++beat) {
        if (beat * step - missing > -slack)
            score.beats.push_back({start + beat * step - missing, bar.number, beat + 1, bar.signature});
    }
}

}  // namespace

UnfoldedScore unfold(const PrintedScore& printed) {
    UnfoldedScore score{.parts = printed.parts};
    std::multimap<std::pair<int, int>, int> open_ties;  // by part and pitch
    double start = 0;
    double owed = 0;  // by the bar before, if that was short
    for (const int index : playing_order(printed.bars)) {
        const PrintedBar& bar = printed.bars[index];
        const double full = bar.signature.bar_length().to_double();
        const double length = bar.length > 0 ? bar.length : full;
        const bool is_pickup = full - length > slack && (start == 0 || std::abs(length - owed) < slack);
        add_beats(bar, start, length, is_pickup ? full - length : 0, score);
        owed = is_pickup ? 0 : full - length;
        for (const ScoreTempo& tempo : bar.tempi) score.tempi.push_back({start + tempo.onset, tempo.quarter});
        for (const ScoreSign& sign : bar.signs) score.signs.emplace_back(sign).onset += start;

        std::vector<PrintedNote> notes = bar.notes;
        std::ranges::stable_sort(notes, {}, [](const PrintedNote& printed_note) { return printed_note.note.onset; });
        for (auto [note, tied_on, tied_back] : notes) {
            note.onset += start;
            const auto [first, last] = open_ties.equal_range({note.part, note.pitch});
            const auto end_of = [&](const auto& tie) {
                return score.notes[tie.second].onset + score.notes[tie.second].length;
            };
            const auto tie = std::find_if(
                first, last, [&](const auto& open) { return std::abs(end_of(open) - note.onset) < 20 * slack; });
            const int whole = tied_back && tie != last ? tie->second : count(score.notes);
            open_ties.erase(first, std::find_if(first, last, [&](const auto& open) {
                                return end_of(open) > note.onset - 1 || open.second == whole;
                            }));
            if (whole < count(score.notes)) {
                score.notes[whole].length += note.length;
                score.notes[whole].articulation.fermata |= note.articulation.fermata;
                score.notes[whole].articulation.slur_ends |= note.articulation.slur_ends;
                open_ties.erase(tie);
            } else {
                score.notes.push_back(note);
            }
            if (tied_on) open_ties.emplace(std::pair(note.part, note.pitch), whole);
        }
        if (count(score.notes) + count(score.tempi) + count(score.signs) > most_notes) throw too_many_notes();
        start += length;
    }
    std::ranges::stable_sort(score.tempi, {}, &ScoreTempo::onset);
    std::ranges::stable_sort(score.signs, {}, &ScoreSign::onset);
    // A run of grace notes keeps its order, ahead of its chord.
    std::ranges::stable_sort(score.notes, {}, [](const ScoreNote& note) {
        return std::pair(std::llround(note.onset / slack), note.length > 0 ? note.pitch : -1);
    });
    return score;
}

}  // namespace earscore
