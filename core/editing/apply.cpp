#include <cmath>

#include "earscore/score.h"
#include "earscore/settings.h"
#include "editing/bar_lines.h"
#include "editing/bar_ranges.h"
#include "editing/decide_melody.h"
#include "editing/hint_edits.h"
#include "editing/note_edits.h"
#include "editing/part_edits.h"
#include "editing/scale_tempo.h"
#include "model/harmony.h"
#include "text/unicode.h"

namespace earscore {
namespace {

void make_edit(Transcription& transcription, const SetChord& edit) {
    constexpr double early = 0.15;  // beats
    const BeatGrid& grid = transcription.grid;
    const double first = std::floor(first_onset(transcription).to_double());
    if (!(edit.time < grid.time_at(bars_of(transcription).back().end_beat())))
        throw Error("a chord symbol must stand within the score");
    const double beat = std::max(first, std::floor(grid.position_at(edit.time) + early));
    std::vector<ChordChange>& chords = transcription.chords;
    const ChordChange chord{grid.time_at(beat), harte_label(edit.label), true};
    const Seconds middle = grid.time_at(beat + 0.5);
    std::erase_if(chords, [&](const ChordChange& one) {
        return one.time <= middle && (beat == first || one.time > grid.time_at(beat - 0.5));
    });
    chords.insert(std::ranges::upper_bound(chords, middle, {}, &ChordChange::time), chord);
}

std::size_t printed_bars(Transcription transcription) {
    transcription.style.erase("without");
    return notate(transcription).parts.front().bars.size();
}

void make_edit(Transcription& transcription, const ToggleRepeat& edit) {
    const auto [first, last] = edit.bars;
    if (!last || *last < first) throw Error("a repeat needs its first and its last bar");
    const BeatGrid& grid = transcription.grid;
    const Repeat repeat{grid.time_at(numbered_bar(transcription, first).first_beat),
                        grid.time_at(numbered_bar(transcription, *last).end_beat())};
    const Seconds end = grid.time_at(numbered_bar(transcription, 2 * *last - first + 1).end_beat());
    const auto is_same = [&](const Repeat& other) {
        return std::abs(other.from - repeat.from) + std::abs(other.to - repeat.to) < key_change_slack;
    };
    std::vector<Repeat>& repeats = transcription.repeats;
    if (std::erase_if(repeats, is_same) > 0) return;
    std::erase_if(repeats, [&](const Repeat& other) {
        return other.to > repeat.from + key_change_slack && other.from + key_change_slack < end;
    });
    const std::size_t before = printed_bars(transcription);
    repeats.insert(std::ranges::upper_bound(repeats, repeat.from, {}, &Repeat::from), repeat);
    if (printed_bars(transcription) == before)
        throw Error("the bars that follow are written too differently to be a repeat of those");
}

void make_edit(Transcription& transcription, const SetTitle& edit) { transcription.title = clean_text(edit.title); }

void make_edit(Transcription& transcription, const SetStyle& edit) {
    for (const auto& [name, text] : edit.style) {
        transcription.style.erase(name);
        if (!text.empty()) transcription.style[name] = clean_text(text);
    }
    styled({}, transcription.style);  // throws if it cannot be read
}

}  // namespace

Transcription apply(Transcription transcription, const Edit& edit, const Models& models) {
    if (const auto* hints = std::get_if<Hints>(&edit)) return complete(std::move(transcription), models, *hints);
    transcription = complete(std::move(transcription), models);
    if (std::holds_alternative<ToggleMelody>(edit)) decide_melody(transcription, models);
    std::visit(
        [&]<class Kind>(const Kind& own) {
            if constexpr (std::is_same_v<Kind, ForgetHint>) {
                forget_hint(transcription, own, models);
            } else if constexpr (!std::is_same_v<Kind, Hints>) {
                make_edit(transcription, own);
            }
        },
        edit);
    infer_undecided(transcription, models);
    if (std::holds_alternative<SetStyle>(edit) || std::holds_alternative<ToggleMelody>(edit))
        notate(transcription);  // throws if it cannot be printed
    return transcription;
}

}  // namespace earscore
