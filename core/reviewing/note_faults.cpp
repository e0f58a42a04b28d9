#include "reviewing/note_faults.h"

#include <cmath>
#include <map>
#include <ranges>
#include <set>

#include "earscore/key.h"
#include "numeric/indices.h"
#include "numeric/quantile.h"

namespace earscore {
namespace {

// Chosen on ASAP's validation split and the amateurs.
constexpr int next_key = 2;     // semitones
constexpr int widest_miss = 7;  // from a written note to a wrong one; an octave counts too
constexpr int octave = 12;
constexpr Seconds chord_spread = 0.1;
constexpr Seconds widest_spread = 0.3;
constexpr Seconds ornament_lead = 0.2;  // by which its strokes may begin early, and end late
constexpr Seconds run_margin = 1.5;     // notes further from a run are no part of the playing

constexpr Seconds one_finger = 0.03;
constexpr Seconds loudness_reach = 0.5;
constexpr double softest_near_miss = 0.3;  // of the usual velocity there
constexpr double softest_far_miss = 0.75;
constexpr double mistimed_gaps = 2;  // to the next chord, within which a note of the right pitch still counts
constexpr Seconds least_reach = 0.35;
constexpr Seconds most_reach = 1.5;
constexpr double loosest_miss = 2;
constexpr int small_notes_reach = 8;  // visits
constexpr int fewest_small_notes = 5;
constexpr double least_small_share = 0.75;

// From sound. Strengths are peaks of the network's onset probability.
constexpr float faintest_note = 0.02F;        // with which a written note was played, for all that can be told
constexpr float faintest_right_note = 0.15F;  // the same, when a note beside it was heard
constexpr double sure_extra_note = 0.9;       // confidence
constexpr double sure_wrong_note = 0.5;
constexpr std::array overtones{12, 19};  // semitones above a note, at which the hearing may take it for another
constexpr Seconds overtone_lag = 0.03;

/// Counted in letters from the C of octave 0.
int staff_step(int pitch, int spelling) {
    return 7 * octave_of(pitch, spelling) + modulo(letter_of(spelling) - 'C', 7);
}

/// A note outside the key that is a semitone from the written one has its letter: F sharp for F, not G flat.
int spelling_beside(const DueNote& written, int pitch, int fifths) {
    const int in_key = nearest_spelling(pitch, fifths + 2);
    const int altered = written.spelling + 7 * (pitch - written.pitch);
    const bool is_in_scale = in_key >= fifths - 1 && in_key <= fifths + 5;
    return !is_in_scale && std::abs(pitch - written.pitch) == 1 && std::abs(alteration_of(altered)) < 2 ? altered
                                                                                                        : in_key;
}

class NoteJudge {
public:
    NoteJudge(const PracticeScore& score, const Playthrough& take, const Run& run, const Evidence& evidence,
              TakeReview& review)
        : score_(score), take_(take), run_(run), evidence_(evidence), review_(review) {}

    void judge() {
        const std::vector<int> spare =
            spare_notes(take_, run_, run_.visits.front().time - run_margin, run_.visits.back().time + run_margin);
        unexplained_.insert(spare.begin(), spare.end());
        for (int visit = 0; visit < count(run_.visits); ++visit) read_visit(visit);
        add_wrong_notes(next_key, 1);
        excuse_mistimed_notes();
        add_wrong_notes(next_key, loosest_miss);
        add_wrong_notes(octave, 1);
        for (const auto& [visit, note] : absent_) add_if_missed(visit, note);
        for (const int played : unexplained_) add_if_extra(played);
    }

private:
    const Moment& moment_of(int visit) const { return score_.moments[run_.visits[visit].moment]; }
    bool is_from_sound() const { return evidence_.kind != Evidence::Kind::notes; }

    /// Whether the small notes round a visit are the player's own, and no one else's cue.
    bool plays_small_notes(int visit) const {
        int written = 0;
        int played = 0;
        for (int near = std::max(0, visit - small_notes_reach);
             near < std::min(count(run_.visits), visit + small_notes_reach + 1); ++near) {
            for (int note = 0; note < count(moment_of(near).notes); ++note) {
                if (!moment_of(near).notes[note].is_small || moment_of(near).notes[note].length == 0) continue;
                ++written;
                played += run_.visits[near].played[note] == not_played ? 0 : 1;
            }
        }
        return played >= fewest_small_notes && played > least_small_share * written;
    }

    /// A grace note that is tied to its chord is struck once.
    bool is_tied_to_a_stroke(int visit, const DueNote& due) const {
        for (int note = 0; note < count(moment_of(visit).notes); ++note) {
            const DueNote& other = moment_of(visit).notes[note];
            if (other.is_optional && other.pitch == due.pitch && run_.visits[visit].played[note] != not_played)
                return true;
        }
        return false;
    }

    void read_visit(int visit) {
        PitchSet counted;
        for (int note = 0; note < count(moment_of(visit).notes); ++note) {
            const DueNote& due = moment_of(visit).notes[note];
            visit_of_[run_.visits[visit].played[note]] = visit;
            if (due.ornament.any()) excuse_ornament(visit, due);
            const bool is_due = score_.hands[run_.hands].must_play(due) || (due.is_small && plays_small_notes(visit));
            if (!is_due || (due.length > 0 && counted[due.pitch])) continue;
            if (due.length > 0) counted.set(due.pitch);
            ++review_.notes_due;
            ++review_.notes_right;
            if (run_.visits[visit].played[note] == not_played && !is_tied_to_a_stroke(visit, due))
                absent_.emplace(visit, note);
        }
    }

    void excuse_ornament(int visit, const DueNote& due) {
        const std::vector<Visit>& visits = run_.visits;
        const auto end =
            std::ranges::lower_bound(visits, visits[visit].quarters + 0.99 * due.length, {}, &Visit::quarters);
        const bool ends_the_run = std::ranges::none_of(end, visits.end(), &Visit::is_heard);
        const Seconds until = ends_the_run ? longest_input : run_.time_after(end - visits.begin() - 1);
        for (const int played : spare_notes(take_, run_, visits[visit].time - ornament_lead, until + ornament_lead)) {
            if (due.ornament[take_.notes[played].pitch] && !clashes(played)) unexplained_.erase(played);
        }
    }

    /// The indices of the notes that begin so near to one, and its own.
    auto struck_round(int played, Seconds reach) const {
        const auto index_at = [&](Seconds time) {
            return static_cast<int>(std::ranges::lower_bound(take_.notes, time, {}, &Note::onset) -
                                    take_.notes.begin());
        };
        const Seconds onset = take_.notes[played].onset;
        return std::views::iota(index_at(onset - reach), index_at(onset + reach));
    }

    /// Whether it is struck together with a right note beside it, as when a finger takes two keys.
    bool clashes(int played) const {
        return std::ranges::any_of(struck_round(played, one_finger), [&](int other) {
            return other != played && take_.is_written[other] &&
                   std::abs(take_.notes[other].pitch - take_.notes[played].pitch) <= next_key;
        });
    }

    /// Too soft to have been meant for a note so far away.
    bool is_only_brushed(int played, int interval) const {
        std::vector<double> velocities;
        for (const int other : struck_round(played, loudness_reach)) velocities.push_back(take_.notes[other].velocity);
        const double least = interval <= next_key ? softest_near_miss : softest_far_miss;
        return take_.notes[played].velocity < least * median(velocities);
    }

    /// A right note that comes early or late is neither missed nor extra.
    void excuse_mistimed_notes() {
        std::vector<Pairing> pairings;
        for (const auto& [visit, note] : absent_) {
            const Seconds time = run_.visits[visit].time;
            const auto reach = [&](Seconds gap) { return std::clamp(mistimed_gaps * gap, least_reach, most_reach); };
            for (const int played : spare_notes(take_, run_, time - reach(time - run_.time_before(visit)),
                                                time + reach(run_.time_after(visit) - time))) {
                if (take_.notes[played].pitch == moment_of(visit).notes[note].pitch && unexplained_.contains(played) &&
                    !clashes(played))
                    pairings.push_back({std::abs(take_.notes[played].onset - time), visit, note, played});
            }
        }
        std::ranges::sort(pairings);
        for (const auto& [cost, visit, note, played] : pairings) {
            if (unexplained_.contains(played) && absent_.erase({visit, note}) > 0) unexplained_.erase(played);
        }
    }

    /// The times between which a stroke counts as a visit's.
    std::pair<Seconds, Seconds> span_of(int visit, const DueNote& due) const {
        const Seconds time = run_.visits[visit].time;
        const auto reach = [&](Seconds gap) {
            if (due.length == 0 || !run_.visits[visit].is_heard) return std::max(gap, chord_spread);
            return moment_of(visit).is_rolled ? widest_spread : std::clamp(gap / 2, chord_spread, widest_spread);
        };
        return {time - reach(time - run_.time_before(visit)), time + reach(run_.time_after(visit) - time)};
    }

    /// The strongest sign in the sound of a note that the hearing did not report.
    float trace_of(int visit, const DueNote& due) const {
        if (!is_from_sound()) return 0;
        const int pitch = due.pitch + take_.transposition;
        if (pitch < lowest_piano_key || pitch >= lowest_piano_key + piano_keys) return 1;
        const auto [from, to] = span_of(visit, due);
        const std::vector<Attack>& attacks = evidence_.attacks.at(pitch);
        float strongest = 0;
        for (auto attack = std::ranges::lower_bound(attacks, from, {}, &Attack::time);
             attack != attacks.end() && attack->time <= to; ++attack) {
            if (!is_a_written_stroke(attack->time, due.pitch)) strongest = std::max(strongest, attack->strength);
        }
        return strongest;
    }

    bool is_a_written_stroke(Seconds time, int pitch) const {
        for (auto note = std::ranges::lower_bound(take_.notes, time - frame_period, {}, &Note::onset);
             note != take_.notes.end() && note->onset < time + frame_period; ++note) {
            if (note->pitch == pitch && take_.is_written[note - take_.notes.begin()]) return true;
        }
        return false;
    }

    Finding& add(Finding::Kind kind, int visit, const DueNote& at, Seconds time) {
        const Moment& moment = moment_of(visit);
        return review_.findings.emplace_back(Finding{.kind = kind,
                                                     .time = time,
                                                     .bar = moment.bar,
                                                     .beat = moment.beat,
                                                     .last_bar = moment.bar,
                                                     .written_spelling = at.spelling,
                                                     .note = at.element});
    }

    /// It is named as in the score's key, whatever the take's.
    void name_played(Finding& finding, const DueNote& beside, int pitch) const {
        finding.played = std::clamp(pitch + take_.transposition, 0, 127);
        finding.played_spelling = spelling_beside(beside, pitch, score_.bars[finding.bar].fifths);
        finding.steps = staff_step(pitch, finding.played_spelling) - staff_step(beside.pitch, beside.spelling);
    }

    bool brushes_a_right_note(int visit, int pitch) const {
        return std::ranges::any_of(run_.visits[visit].played, [&](int played) {
            return played != not_played && std::abs(take_.notes[played].pitch - pitch) <= next_key;
        });
    }

    /// Up to `widest` semitones off, and `looseness` times as far from the chord as its notes may be.
    void add_wrong_notes(int widest, double looseness) {
        std::vector<Pairing> pairings;
        for (const auto& [visit, note] : absent_) {
            const DueNote& due = moment_of(visit).notes[note];
            if (trace_of(visit, due) >= faintest_right_note) continue;
            const auto [from, to] = span_of(visit, due);
            const Seconds time = run_.visits[visit].time;
            for (const int played :
                 spare_notes(take_, run_, std::lerp(time, from, looseness), std::lerp(time, to, looseness))) {
                if (looseness > 1 && clashes(played)) continue;
                const Note& heard = take_.notes[played];
                const int interval = std::abs(heard.pitch - due.pitch);
                // In sound, a note is easily taken for its octave.
                const bool is_within_reach = interval <= widest_miss || (interval == octave && !is_from_sound());
                const bool is_near = interval <= next_key ||
                                     (is_within_reach && !brushes_a_right_note(visit, heard.pitch) && !clashes(played));
                if (is_near && interval > 0 && interval <= widest && heard.confidence >= sure_wrong_note &&
                    unexplained_.contains(played) && !is_only_brushed(played, interval))
                    pairings.push_back(
                        {interval + std::abs(heard.onset - time) / chord_spread * 2 + (clashes(played) ? 1 : 0), visit,
                         note, played});
            }
        }
        std::ranges::sort(pairings);
        for (const auto& [cost, visit, note, played] : pairings) {
            if (!unexplained_.contains(played) || absent_.erase({visit, note}) == 0) continue;
            unexplained_.erase(played);
            const DueNote& due = moment_of(visit).notes[note];
            Finding& finding = add(Finding::Kind::wrong, visit, due, take_.notes[played].onset);
            finding.written = due.pitch;
            name_played(finding, due, take_.notes[played].pitch);
            --review_.notes_right;
        }
    }

    /// The chord at which the playing breaks off, or is taken up, need not be whole.
    bool is_at_a_break(int visit) const {
        const Moment& moment = moment_of(visit);
        const bool is_in_last_bar = moment.bar == score_.moments.back().bar;
        return (visit == 0 && !moment.opens_bar) || (visit + 1 == count(run_.visits) && !is_in_last_bar);
    }

    void add_if_missed(int visit, int note) {
        const DueNote& due = moment_of(visit).notes[note];
        if (is_at_a_break(visit) || trace_of(visit, due) >= faintest_note) return;
        add(Finding::Kind::missed, visit, due, run_.visits[visit].time).written = due.pitch;
        --review_.notes_right;
    }

    /// The visit with notes at which a time lies, or else the last one before it.
    int visit_at(Seconds time) const {
        const std::vector<Visit>& visits = run_.visits;
        int after = static_cast<int>(std::ranges::upper_bound(visits, time, {}, &Visit::time) - visits.begin());
        int before = after - 1;
        while (before >= 0 && visits[before].played.empty()) --before;
        while (after < count(visits) && visits[after].played.empty()) ++after;
        if (before < 0 || after == count(visits)) return before < 0 ? after : before;
        return visits[after].time - time < std::min(chord_spread, time - visits[before].time) ? after : before;
    }

    /// That of the nearest right note which one finger, or one hand, has struck with it.
    std::optional<int> visit_struck_with(int played) const {
        std::optional<std::pair<int, int>> nearest;  // semitones, and the visit
        for (const int other : struck_round(played, one_finger)) {
            if (const auto own = visit_of_.find(other); own != visit_of_.end()) {
                const std::pair found(std::abs(take_.notes[other].pitch - take_.notes[played].pitch), own->second);
                nearest = std::min(nearest.value_or(found), found);
            }
        }
        return nearest ? std::optional(nearest->second) : std::nullopt;
    }

    bool may_be_an_overtone(const Note& heard) const {
        for (auto note = std::ranges::lower_bound(take_.notes, heard.onset - overtone_lag, {}, &Note::onset);
             note != take_.notes.end() && note->onset < heard.onset + overtone_lag; ++note) {
            if (std::ranges::count(overtones, heard.pitch - note->pitch) > 0) return true;
        }
        return false;
    }

    void add_if_extra(int played) {
        const Note& heard = take_.notes[played];
        if (heard.confidence < sure_extra_note || (is_from_sound() && may_be_an_overtone(heard))) return;
        const int visit = visit_struck_with(played).value_or(visit_at(heard.onset));
        const DueNote beside = std::ranges::min(moment_of(visit).notes, {},
                                                [&](const DueNote& due) { return std::abs(due.pitch - heard.pitch); });
        name_played(add(Finding::Kind::extra, visit, beside, heard.onset), beside, heard.pitch);
    }

    const PracticeScore& score_;
    const Playthrough& take_;
    const Run& run_;
    const Evidence& evidence_;
    TakeReview& review_;
    std::set<std::pair<int, int>> absent_;  // visits and their notes
    std::map<int, int> visit_of_;           // by note of the take
    std::set<int> unexplained_;             // notes of the take
};

}  // namespace

void add_note_faults(const PracticeScore& score, const Playthrough& take, const Run& run, const Evidence& evidence,
                     TakeReview& review) {
    NoteJudge(score, take, run, evidence, review).judge();
}

}  // namespace earscore
