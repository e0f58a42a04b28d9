// Each pitch is matched on its own, by a dynamic programme whose states pair a note n with an attack a within reach:
//
//   total(n, a) = gain(n, a) + the best total(m, b) with m before n and b before a, or 0
//   gain(n, a) = match_bonus + log(strength of a) - |time of a - expected time of n| / scale
//
// A note or an attack that stays unpaired costs nothing. The expected times then move to the matches, for a new round.

#include "alignment/note_matching.h"

#include <cmath>
#include <map>

#include "numeric/indices.h"
#include "numeric/quantile.h"

namespace earscore {
namespace {

// Chosen on the training recordings and ASAP's validation split.
constexpr double least_support = 0.5;  // that a stretch needs on the whole, and a run of notes at its ends
constexpr int fewest_notes = 8;

constexpr double match_bonus = 6;  // nats

/// How far from its expected time an attack may lie.
struct Tolerance {
    Seconds reach;
    Seconds scale;  // a distance that costs as much as being a third as strong
};

struct Candidate {
    int note;
    int attack;
    double total;
    int before;
};

/// The best pairing of one pitch's notes and attacks that keeps the order of both.
void match_pitch(const std::vector<int>& notes, const std::vector<Seconds>& expected,
                 const std::vector<Attack>& attacks, Tolerance tolerance, std::vector<std::optional<Attack>>& matches) {
    std::vector<Candidate> candidates;
    std::map<int, int> frontier;  // the best chain that ends at or before each attack; its totals rise
    for (std::size_t i = 0; i < notes.size(); ++i) {
        const Seconds time = expected[notes[i]];
        if (i > 0 && time == expected[notes[i - 1]]) continue;  // a unison is struck once
        const int first_new = count(candidates);
        for (auto attack = std::ranges::lower_bound(attacks, time - tolerance.reach, {}, &Attack::time);
             attack != attacks.end() && attack->time < time + tolerance.reach; ++attack) {
            const double gain =
                match_bonus + std::log(attack->strength) - std::abs(attack->time - time) / tolerance.scale;
            const int index = static_cast<int>(attack - attacks.begin());
            const auto after = frontier.lower_bound(index);
            const int before = after == frontier.begin() ? -1 : std::prev(after)->second;
            if (gain > 0)
                candidates.push_back({notes[i], index, gain + (before < 0 ? 0 : candidates[before].total), before});
        }
        for (int added = first_new; added < count(candidates); ++added) {
            const Candidate& candidate = candidates[added];
            auto after = frontier.upper_bound(candidate.attack);
            if (after != frontier.begin() && candidates[std::prev(after)->second].total >= candidate.total) continue;
            while (after != frontier.end() && candidates[after->second].total <= candidate.total)
                after = frontier.erase(after);
            frontier[candidate.attack] = added;
        }
    }
    for (int at = frontier.empty() ? -1 : frontier.rbegin()->second; at >= 0; at = candidates[at].before)
        matches[candidates[at].note] = attacks[candidates[at].attack];
    for (std::size_t i = 1; i < notes.size(); ++i) {
        if (expected[notes[i]] == expected[notes[i - 1]]) matches[notes[i]] = matches[notes[i - 1]];
    }
}

void match(MatchedStretch& matched, std::span<const Note> notes, const Evidence& evidence, int transposition,
           Tolerance tolerance) {
    std::array<std::vector<int>, 128> by_pitch;
    std::vector<Seconds> expected;
    for (const Note& note : notes) {
        by_pitch.at(std::clamp(note.pitch + transposition, 0, 127)).push_back(count(expected));
        expected.push_back(matched.stretch.times(note.onset));
    }
    matched.attacks.assign(notes.size(), std::nullopt);
    for (int pitch = 0; pitch < 128; ++pitch)
        match_pitch(by_pitch.at(pitch), expected, evidence.attacks.at(pitch), tolerance, matched.attacks);
}

/// Moves each chord to the middle of its sure attacks, and the chords between them in proportion.
void follow_matches(MatchedStretch& matched, std::span<const Note> notes, const Evidence& evidence) {
    std::vector<Curve::Point> chords;
    for (int first = 0, last = 0; first < count(notes); first = last) {
        std::vector<Seconds> times;
        for (; last < count(notes) && notes[last].onset == notes[first].onset; ++last) {
            if (support(matched.attacks[last], evidence) > 0.6) times.push_back(matched.attacks[last]->time);
        }
        if (!times.empty()) chords.push_back({notes[first].onset, median(times)});
    }
    Curve times{.beyond = matched.stretch.times.beyond};
    for (int chord = 0; chord < count(chords); ++chord) {
        const bool is_late = chord + 1 < count(chords) && chords[chord].y > chords[chord + 1].y;
        if (!is_late && (times.points.empty() || chords[chord].y > times.points.back().y))
            times.add(chords[chord].x, chords[chord].y);
    }
    if (!times.points.empty()) matched.stretch.times = std::move(times);
}

void keep(MatchedStretch& matched, int from, int to) {
    matched.attacks = {matched.attacks.begin() + from, matched.attacks.begin() + to};
    matched.stretch.last = matched.stretch.first + to;
    matched.stretch.first += from;
}

/// Keeps the run of whole chords in which support most outweighs the lack of it.
void trim(MatchedStretch& matched, const Performance& score, const Evidence& evidence) {
    const auto notes = std::span(score.notes).subspan(matched.stretch.first, matched.attacks.size());
    std::vector<std::pair<double, int>> sums{{0, 0}};  // up to each chord
    for (int note = 0; note < count(notes); ++note) {
        if (note == 0 || notes[note].onset != notes[note - 1].onset) sums.push_back(sums.back());
        sums.back() = {sums.back().first + support(matched.attacks[note], evidence) - least_support * 0.7, note + 1};
    }
    const auto end = std::ranges::max_element(sums);
    const auto start = std::ranges::min_element(sums.begin(), end + 1);
    // A last or first chord of the score that is too soft to be sure of was still played.
    const bool opens = matched.stretch.first == 0 && start->first > -1.5;
    const bool closes = matched.stretch.last == count(score.notes) && sums.back().first > end->first - 1.5;
    keep(matched, opens ? 0 : start->second, closes ? count(notes) : end->second);
}

void hand_over(MatchedStretch& earlier, MatchedStretch& later, const Performance& score, const Evidence& evidence) {
    struct Claim {
        Seconds time;
        double worth;  // to the earlier stretch, if it is positive
    };
    const auto time_of = [&](const MatchedStretch& matched, int note) {
        return matched.stretch.times(score.notes[matched.stretch.first + note].onset);
    };
    const Seconds from = time_of(later, 0) - 0.05;
    const Seconds to = time_of(earlier, count(earlier.attacks) - 1) + 0.05;
    std::vector<Claim> claims;
    for (int note = count(earlier.attacks) - 1; note >= 0 && time_of(earlier, note) >= from; --note)
        claims.push_back({time_of(earlier, note), 1.01 * (support(earlier.attacks[note], evidence) - 0.3)});
    for (int note = 0; note < count(later.attacks) && time_of(later, note) <= to; ++note)
        claims.push_back({time_of(later, note), 0.3 - support(later.attacks[note], evidence)});
    std::ranges::sort(claims, {}, &Claim::time);
    Seconds border = from;
    double sum = 0;
    double best = 0;
    for (int claim = 0; claim < count(claims); ++claim) {
        sum += claims[claim].worth;
        const bool ends_chord = claim + 1 == count(claims) || claims[claim + 1].time > claims[claim].time + 0.04;
        if (ends_chord && sum > best) std::tie(best, border) = std::pair(sum, claims[claim].time + 0.001);
    }
    const auto notes_before = [&](const MatchedStretch& matched) {
        int note = 0;
        while (note < count(matched.attacks) && time_of(matched, note) < border) ++note;
        return note;
    };
    keep(earlier, 0, notes_before(earlier));
    keep(later, notes_before(later), count(later.attacks));
}

bool is_there(const MatchedStretch& matched, const Performance& score, const Evidence& evidence) {
    double sum = 0;
    for (const auto& attack : matched.attacks) sum += support(attack, evidence);
    return count(matched.attacks) >= std::min(fewest_notes, count(score.notes)) &&
           sum > least_support * count(matched.attacks);
}

}  // namespace

double support(const std::optional<Attack>& attack, const Evidence& evidence) {
    return attack ? std::min(1.0, attack->strength / (evidence.kind == Evidence::Kind::spectra ? 0.12 : 0.4)) : 0;
}

std::vector<MatchedStretch> match_notes(const Overview& overview, const Performance& score, const Evidence& evidence) {
    // Without the network, an attack of the right pitch is weak evidence, and the path is trusted more.
    const bool is_spectral = evidence.kind == Evidence::Kind::spectra;
    const Tolerance tolerance = is_spectral ? Tolerance{0.1, 0.03} : Tolerance{0.45, 0.08};
    std::vector<MatchedStretch> all;
    for (const Stretch& stretch : overview.stretches) {
        MatchedStretch matched{stretch};
        const auto notes = std::span(score.notes).subspan(stretch.first, stretch.last - stretch.first);
        for (int round = 0; round < (is_spectral ? 1 : 3); ++round) {
            match(matched, notes, evidence, overview.transposition,
                  {tolerance.reach, round < 2 ? tolerance.scale : tolerance.scale * 0.7});
            follow_matches(matched, notes, evidence);
        }
        trim(matched, score, evidence);
        if (!is_there(matched, score, evidence)) continue;
        if (!all.empty()) hand_over(all.back(), matched, score, evidence);
        if (!all.empty() && all.back().attacks.empty()) all.pop_back();
        if (!matched.attacks.empty()) all.push_back(std::move(matched));
    }
    return all;
}

}  // namespace earscore
