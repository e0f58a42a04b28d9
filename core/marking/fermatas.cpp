#include <map>

#include "marking/passes.h"
#include "numeric/indices.h"
#include "numeric/quantile.h"

namespace earscore {
namespace {

constexpr int neighbours = 4;  // beats on each side

/// A stretch from one written onset to the next.
struct Pause {
    Fraction from;
    Fraction to;
};

/// How many times as long as it is due a stretch lasts, and how much longer.
struct Excess {
    double ratio = 1;
    Seconds time = 0;

    bool is_beyond(Excess least) const { return ratio > least.ratio && time > least.time; }
};

constexpr Excess least_stop{1.5, 0.35};
constexpr Excess least_pause{1.8, 0.7};

/// Against the slower side, so that neither a new tempo nor a ritardando counts.
Excess excess_of(const BeatGrid& grid, Fraction from, Fraction to) {
    const auto period_from = [&](std::int64_t first) {
        std::vector<Seconds> periods;
        for (auto beat = static_cast<double>(first); count(periods) < neighbours; ++beat)
            periods.push_back(grid.time_at(beat + 1) - grid.time_at(beat));
        return median(periods);
    };
    const Seconds due =
        (to - from).to_double() * std::max(period_from(from.floor() - neighbours), period_from(to.ceil()));
    const Seconds lasts = grid.time_at(to.to_double()) - grid.time_at(from.to_double());
    return {lasts / due, lasts - due};
}

/// Phrases end on long notes, or on a strong beat, as a hymn's lines do.
bool can_end_a_phrase(const BarSpan& bar, Fraction from, Fraction to) {
    const Fraction place = from - bar.first_beat;
    const bool is_strong = place == 0 || (bar.beats % 2 == 0 && bar.beats > 2 && place == bar.beats / 2);
    return to - from >= (is_strong || bar.beat_length > 1 ? 1 : 2);
}

std::vector<Pause> find_pauses(const Transcription& transcription, const std::vector<BarSpan>& bars) {
    constexpr int beats_between_slips = 48;  // a player who stops more often than this is faltering
    const BeatGrid& grid = transcription.grid;
    std::map<Fraction, Seconds> sounds_until;  // by written onset
    for (int index = 0; const Note& note : sustained_notes(transcription.performance)) {
        const NoteRhythm& rhythm = transcription.notes[index++].rhythm;
        sounds_until[rhythm.onset] = std::max(sounds_until[rhythm.onset], note.offset);
    }
    std::vector<Pause> pauses;
    int slips = 0;
    for (auto now = sounds_until.begin(), next = std::next(now); next != sounds_until.end(); now = next++) {
        const auto [from, until] = *now;
        const Fraction to = next->first;
        const Excess excess = excess_of(grid, from, to);
        if (!excess.is_beyond(least_stop)) continue;
        const bool is_held = until > std::midpoint(grid.time_at(from.to_double()), grid.time_at(to.to_double()));
        if (!can_end_a_phrase(bars[bar_at(bars, from)], from, to)) {
            ++slips;
        } else if (excess.is_beyond(least_pause) && is_held) {
            pauses.push_back({from, to});
        }
    }
    if (slips >= 2 && slips * beats_between_slips > count(grid.beats)) return {};
    return pauses;
}

}  // namespace

void decide_fermatas(Transcription& transcription, const std::vector<BarSpan>& bars) {
    const std::vector<Pause> pauses = find_pauses(transcription, bars);
    for (WrittenNote& note : transcription.notes) {
        if (!note.undecided.has(NoteField::fermata)) continue;
        const auto pause = std::ranges::lower_bound(pauses, note.end(), {}, &Pause::to);
        note.fermata = pause != pauses.end() && note.rhythm.onset <= pause->from && note.end() > pause->from;
    }
}

}  // namespace earscore
