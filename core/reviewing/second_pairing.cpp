#include "reviewing/second_pairing.h"

#include <cmath>

#include "numeric/indices.h"
#include "numeric/quantile.h"

namespace earscore {
namespace {

// Chosen on ASAP's validation split and the amateurs. Costs are in nats.
constexpr double chord_slack = 0.09;     // seconds, between the notes of a chord
constexpr double chord_share = 0.1;      // of the time to the next, besides
constexpr double rolled_slack = 0.2;     // seconds
constexpr double lone_note_share = 0.3;  // likewise, for a note that is struck alone
constexpr double tracker_bonus = 0.7;
constexpr double softness_weight = 0.7;  // by the logarithm of the velocity: a brushed key is soft
constexpr double dearest_cost = 3.2;
constexpr double most_slacks = 6;
constexpr double optional_cost = 0.5;

struct Expectation {
    Seconds time = 0;
    Seconds slack = 0;
    bool is_alone = false;
};

/// From the visit's notes of other pitches; or if it has none, from the visits round it.
Expectation expectation_of(const PracticeScore& score, const Playthrough& take, const Run& run, int index, int pitch) {
    const Visit& visit = run.visits[index];
    const Moment& moment = score.moments[visit.moment];
    std::vector<double> onsets;
    for (int note = 0; note < count(visit.played); ++note) {
        if (visit.played[note] != not_played && moment.notes[note].length > 0 && moment.notes[note].pitch != pitch)
            onsets.push_back(take.notes[visit.played[note]].onset);
    }
    int before = index - 1;
    int after = index + 1;
    while (before >= 0 && !run.visits[before].is_heard) --before;
    while (after < count(run.visits) && !run.visits[after].is_heard) ++after;
    const Seconds gap = (run.time_after(index) - run.time_before(index)) / 2;
    if (!onsets.empty()) return {median(onsets), (moment.is_rolled ? rolled_slack : chord_slack) + chord_share * gap};
    Seconds time = visit.time;
    if (before >= 0 && after < count(run.visits) && run.visits[after].marked > run.visits[before].marked) {
        const Visit& from = run.visits[before];
        const Visit& to = run.visits[after];
        time = std::lerp(from.time, to.time, (visit.marked - from.marked) / (to.marked - from.marked));
    }
    return {time, chord_slack + lone_note_share * gap, true};
}

void add_candidates(const PracticeScore& score, const Playthrough& take, const Run& run, int index, int note,
                    std::vector<Pairing>& pairings) {
    const Visit& visit = run.visits[index];
    const DueNote& due = score.moments[visit.moment].notes[note];
    const Expectation expected = expectation_of(score, take, run, index, due.pitch);
    const int tracked = visit.played[note];
    const auto cost_of = [&](int played) {
        const double error = (take.notes[played].onset - expected.time) / expected.slack;
        return std::log(1 + error * error) - (played == tracked ? tracker_bonus : 0);
    };
    const auto offer = [&](int played) {
        const double softness = std::log(127.0 / std::max(1, take.notes[played].velocity));
        const double option = score.hands[run.hands].must_play(due) ? 0 : optional_cost;
        pairings.push_back({cost_of(played) + softness_weight * softness + option, index, note, played});
    };
    if (tracked != not_played && (expected.is_alone || cost_of(tracked) < dearest_cost)) offer(tracked);
    const Seconds reach = most_slacks * expected.slack;
    const auto first = std::ranges::lower_bound(take.notes, expected.time - reach, {}, &Note::onset);
    for (int played = std::max<int>(first - take.notes.begin(), run.first_note);
         played < run.last_note && take.notes[played].onset < expected.time + reach; ++played) {
        if (played != tracked && take.notes[played].pitch == due.pitch && cost_of(played) < dearest_cost) offer(played);
    }
}

}  // namespace

void pair_afresh(const PracticeScore& score, Playthrough& take, Run& run) {
    std::vector<Pairing> pairings;
    for (int index = 0; index < count(run.visits); ++index) {
        for (int note = 0; note < count(run.visits[index].played); ++note) {
            if (score.moments[run.visits[index].moment].notes[note].length > 0)
                add_candidates(score, take, run, index, note, pairings);
        }
    }
    for (Visit& visit : run.visits) std::ranges::fill(visit.played, not_played);
    std::fill(take.is_written.begin() + run.first_note, take.is_written.begin() + run.last_note, false);
    std::ranges::sort(pairings);
    for (const auto& [cost, index, note, played] : pairings) {
        Visit& visit = run.visits[index];
        if (!take.is_written[played] && visit.played[note] == not_played)
            pair_stroke(take, visit, score.moments[visit.moment], played);
    }
}

}  // namespace earscore
