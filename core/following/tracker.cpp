// A beam search in a hidden Markov model of practising, after Nakamura, Nakamura & Sagayama (2016). A state is a moment
// of the score and the hands that play. With each played note, an account
//
//   stays      the note is one more of the moment's, a stroke of an ornament, a late one, or an extra one
//   moves on   to one of the next moments, which has the note or one beside it; the notes passed by cost as missed
//   jumps      to any moment that has the note. Only the best account does, so the work does not grow as the square.
//   strays     from the piece, until it jumps back in
//
// Time enters as the logarithm of the interval played over the interval expected at the account's own tempo, under a
// heavy-tailed cost: a stop of any length is only so dear. Of the accounts that reach a state, the cheapest is kept.

#include "following/tracker.h"

#include <cmath>
#include <limits>
#include <numeric>

#include "numeric/indices.h"

namespace earscore {
namespace {

// Costs in nats, chosen on ASAP's validation split and the amateurs.
constexpr double missed_cost = 3.5;
constexpr double further_missed_cost = 1.5;  // in the same chord
constexpr double extra_cost = 4.5;
constexpr double phantom_cost = 1.5;  // of a note that the hearing does not believe in
constexpr double wrong_cost = 5.5;
constexpr double ornament_cost = 1.5;
constexpr double late_cost = 1.5;
constexpr double astray_cost = 4.0;
constexpr double leaving_cost = 14;
constexpr double one_hand_cost = 5;

constexpr double entry_cost = 10;  // of beginning anywhere but at the beginning
constexpr double restart_cost = 8;
constexpr double skip_cost = 10;
constexpr double far_jump_cost = 16;
constexpr double mid_bar_cost = 2;
constexpr double no_pause_cost = 0.9;  // as a share of the rest
constexpr int near_bars = 4;
constexpr Seconds shortest_pause = 0.3;  // beyond the time that the next note was due

constexpr Seconds timing_floor = 0.05;  // added to intervals, so that short ones are not compared too finely
constexpr double timing_spread = 0.3;
constexpr double lateness_weight = 1.5;
constexpr double earliness_weight = 2;
constexpr double dearest_wait = 5;
constexpr double unknown_timing_cost = 1;
constexpr Seconds roll_time = 0.15;
constexpr Seconds owed_for = 0.3;
constexpr double cost_of_a_late_second = 6;
constexpr Seconds tempo_memory = 1.5;
constexpr int steps_to_trust_tempo = 3;
constexpr double tempo_leeway = 1.6;  // the factor by which a step is believed to be off the tempo
constexpr double first_tempo_leeway = 8;

constexpr int widest_slip = 2;  // semitones
constexpr double dearest_step = 14;
constexpr int most_moments_passed = 200;
constexpr double beam_width = 45;
constexpr std::size_t most_accounts = 300;

double cost_of_missing(const PitchSet& notes) {
    return notes.none() ? 0 : missed_cost + further_missed_cost * static_cast<double>(notes.count() - 1);
}

double timing_cost(Seconds played, Seconds expected) {
    const double error = std::log((std::max(0.0, played) + timing_floor) / (expected + timing_floor)) / timing_spread;
    const double cost = std::log(1 + error * error);
    return error > 0 ? std::min(lateness_weight * cost, dearest_wait) : earliness_weight * cost;
}

/// Of a note that the score does not account for.
double cost_by_confidence(const Note& note, double if_sure) {
    return std::lerp(phantom_cost, if_sure, note.confidence);
}

bool has_a_neighbour(const PitchSet& pitches, int pitch) {
    for (int other = std::max(0, pitch - widest_slip); other <= std::min(127, pitch + widest_slip); ++other) {
        if (pitches[other]) return true;
    }
    return false;
}

}  // namespace

void Pace::learn(Seconds played, Seconds marked) {
    const Seconds expected = slowing() * marked;
    const double leeway = ++steps_ > steps_to_trust_tempo ? tempo_leeway : first_tempo_leeway;
    const Seconds believed = std::clamp(played, expected / leeway, expected * leeway + timing_floor);
    const double kept = std::exp(-believed / tempo_memory / 2) * (1 - timing_floor / tempo_memory);
    played_ = played_ * kept + believed;
    marked_ = marked_ * kept + marked;
}

Tracker::Tracker(const PracticeScore& score, Jumps jumps)
    : score_(score),
      jumps_(jumps),
      chords_(score.hands.size() * score.moments.size()),
      moments_with_(PitchSet().size()),
      slots_(2 * chords_.size() + 1, -1) {
    for (int hands = 0; hands < count(score.hands); ++hands) {
        beam_.push_back({hands == 0 ? 0 : one_hand_cost, {.hands = static_cast<std::int16_t>(hands)}});
        for (int moment = 0; moment < count(score.moments); ++moment) {
            Chord& chord = chords_[chord_index(moment, hands)];
            for (const DueNote& note : score.moments[moment].notes) {
                if (note.length == 0 || !score.hands[hands].may_play(note)) continue;
                if (hands == 0 && !chord.allowed[note.pitch]) moments_with_[note.pitch].push_back(moment);
                chord.allowed.set(note.pitch);
                if (score.hands[hands].must_play(note)) chord.needed.set(note.pitch);
            }
        }
    }
}

const std::vector<Tracker::Step>& Tracker::steps_from(int moment, int hands) {
    std::optional<std::vector<Step>>& steps = chords_[chord_index(moment, hands)].steps;
    if (steps) return *steps;
    steps.emplace();
    std::vector<Step> ways{{moment}};  // each with what it costs to go on from there
    for (int way = 0; way < std::min(count(ways), most_moments_passed); ++way) {
        const Step from = ways[way];
        for (const Link& link : score_.moments[from.to].next) {
            const Chord& chord = chords_[chord_index(link.to, hands)];
            const Step step{link.to, from.seconds + link.seconds, from.cost, from.passed};
            if (chord.allowed.any()) steps->push_back(step);
            if (const double cost = step.cost + cost_of_missing(chord.needed); cost < dearest_step)
                ways.push_back({step.to, step.seconds, cost, step.passed | chord.allowed});
        }
    }
    return *steps;
}

void Tracker::offer(const Account& account, bool has_moved) {
    if (account.cost > best_offer_ + beam_width) return;
    best_offer_ = std::min(best_offer_, account.cost);
    const Placing& placing = account.last;
    const bool has_left = placing.role == Placing::Role::astray && placing.moment > 0;
    const std::size_t state =
        has_left ? slots_.size() - 1 : 2 * chord_index(placing.moment, placing.hands) + (has_moved ? 1 : 0);
    if (slots_[state] < 0) {
        slots_[state] = count(offers_);
        slots_taken_.push_back(state);
        offers_.push_back(account);
    } else if (account.cost < offers_[slots_[state]].cost) {
        offers_[slots_[state]] = account;
    }
}

void Tracker::stay(const Account& account, const Note& note) {
    const Moment& moment = score_.moments[account.last.moment];
    const Chord& chord = chords_[chord_index(account.last.moment, account.last.hands)];
    Account next = account;
    next.last = {account.last.moment, account.last.hands, Placing::Role::other};
    double cost = moment.decoration[note.pitch] ? ornament_cost : cost_by_confidence(note, extra_cost);
    if (chord.allowed[note.pitch] && !account.struck[note.pitch]) {
        const Seconds after = note.onset - std::midpoint(account.arrived, last_onset_);
        cost = std::min(cost, timing_cost(after - (moment.is_rolled ? roll_time : 0), 0));
        next.last.role = Placing::Role::written;
        next.struck.set(note.pitch);
    } else if (account.owed[note.pitch]) {
        const double lateness = late_cost + cost_of_a_late_second * (note.onset - account.owed_since);
        cost = std::min(cost, lateness);
        next.owed.reset(note.pitch);
    }
    next.cost += cost;
    offer(next, false);
}

void Tracker::move_on(const Account& account, const Note& note) {
    const int hands = account.last.hands;
    const bool has_begun = account.last.moment > 0;
    const PitchSet left = chords_[chord_index(account.last.moment, hands)].needed & ~account.struck;
    const double leaving = account.cost + cost_of_missing(left);
    const Seconds interval = note.onset - account.arrived;
    for (const Step& step : steps_from(account.last.moment, hands)) {
        const Chord& chord = chords_[chord_index(step.to, hands)];
        const bool is_written = chord.allowed[note.pitch];
        if (!is_written && (step.cost > 0 || !has_a_neighbour(chord.needed, note.pitch))) continue;
        Account next = account;
        // A wrong note pays for the one that it replaces when the moment is left.
        next.cost = leaving + step.cost + (is_written ? 0 : wrong_cost - missed_cost);
        if (next.cost > best_offer_ + beam_width) continue;
        next.cost += account.pace.is_known() ? timing_cost(interval, account.pace.slowing() * step.seconds)
                                             : unknown_timing_cost;
        next.last = {step.to, account.last.hands, is_written ? Placing::Role::written : Placing::Role::other};
        next.arrived = note.onset;
        if (has_begun) next.pace.learn(interval, step.seconds);
        next.struck.reset().set(note.pitch, is_written);
        if (note.onset > account.owed_since + owed_for) next.owed.reset();
        if ((left | step.passed).any()) {
            next.owed |= left | step.passed;
            next.owed_since = note.onset;
        }
        offer(next, true);
    }
}

void Tracker::jump(const Account& account, const Note& note) {
    const Placing& from = account.last;
    const std::vector<Step>& steps = steps_from(from.moment, from.hands);
    const Seconds due = steps.empty() ? 0 : account.pace.slowing() * steps.front().seconds;
    const bool has_paused = from.role == Placing::Role::astray || note.onset > last_onset_ + due + shortest_pause;
    // While the notes come as they are written, there is no cause to look far.
    const bool looks_far = has_paused || best_offer_ > account.cost + missed_cost;
    for (const int to : moments_with_[note.pitch]) {
        const Moment& moment = score_.moments[to];
        const int bars = moment.bar - score_.moments[from.moment].bar;
        if (jumps_ == Jumps::a_few_bars && from.moment > 0 && std::abs(bars) > near_bars) continue;
        const bool is_near = std::abs(bars) <= near_bars || moment.bar == 0;
        if (!is_near && !looks_far) continue;
        const double distance = !is_near ? far_jump_cost : to <= from.moment ? restart_cost : skip_cost;
        const double cost = ((from.moment == 0 ? entry_cost : distance) + (moment.opens_bar ? 0 : mid_bar_cost)) *
                            (has_paused ? 1 : 1 + no_pause_cost);
        for (int hands = 0; hands < count(score_.hands); ++hands) {
            if (!chords_[chord_index(to, hands)].allowed[note.pitch]) continue;
            offer({account.cost + cost + (hands == from.hands ? 0 : one_hand_cost),
                   {to, static_cast<std::int16_t>(hands), Placing::Role::written, true},
                   account.trail,
                   note.onset,
                   account.pace,
                   PitchSet().set(note.pitch)},
                  true);
        }
    }
}

void Tracker::stray(const Account& account, const Note& note) {
    Account next = account;
    next.cost +=
        cost_by_confidence(note, astray_cost) + (account.last.role == Placing::Role::astray ? 0 : leaving_cost);
    next.last = {account.last.moment, account.last.hands, Placing::Role::astray};
    offer(next, false);
}

void Tracker::keep_the_best() {
    for (const std::size_t state : slots_taken_) slots_[state] = -1;
    slots_taken_.clear();
    std::vector<std::pair<double, int>> ranks;
    for (int index = 0; index < count(offers_); ++index) {
        if (offers_[index].cost <= best_offer_ + beam_width) ranks.emplace_back(offers_[index].cost, index);
    }
    std::ranges::sort(ranks);
    ranks.resize(std::min(ranks.size(), most_accounts));
    beam_.clear();
    for (const auto& [cost, index] : ranks) beam_.push_back(offers_[index]);
    offers_.clear();
}

void Tracker::forget_dead_trails() {
    std::vector<bool> is_live(trails_.size());
    for (const Account& account : beam_) {
        for (int at = account.trail; at >= 0 && !is_live[at]; at = trails_[at].before) is_live[at] = true;
    }
    std::vector<int> moved_to(trails_.size());
    live_trails_ = 0;
    for (int at = 0; at < count(trails_); ++at) {
        if (!is_live[at]) continue;
        moved_to[at] = static_cast<int>(live_trails_);
        trails_[live_trails_++] = {trails_[at].placing, trails_[at].before < 0 ? -1 : moved_to[trails_[at].before]};
    }
    trails_.resize(live_trails_);
    for (Account& account : beam_) account.trail = moved_to[account.trail];
}

void Tracker::push(const Note& note) {
    for (Account& account : beam_) {
        trails_.push_back({account.last, account.trail});
        account.trail = count(trails_) - 1;
    }
    best_offer_ = std::numeric_limits<double>::infinity();
    for (const Account& account : beam_) {
        const bool is_astray = account.last.role == Placing::Role::astray;
        if (!is_astray) stay(account, note);
        if (!is_astray || account.last.moment == 0) move_on(account, note);
        if (is_astray || &account == &best()) stray(account, note);
    }
    jump(best(), note);
    keep_the_best();
    last_onset_ = note.onset;
    if (trails_.size() > 2 * live_trails_ + most_accounts * most_accounts) forget_dead_trails();
}

std::vector<Placing> Tracker::placings() const {
    std::vector<Placing> all{best().last};
    for (int at = best().trail; at >= 0; at = trails_[at].before) all.push_back(trails_[at].placing);
    all.pop_back();  // of the silence before the first note
    std::ranges::reverse(all);
    return all;
}

}  // namespace earscore
