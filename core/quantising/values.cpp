// Chooses where a staff's notes end, chord by chord from the first. A note's score for an end is
//     log P(value) + reach_weight * log P(the end is the nth next onset) - the cost of the rest that it leaves
// and a chord takes the one end, or at a cost the two, with the best sum. An end must lie on a division that its beat
// already has or can take, and binds that beat for the chords that follow.

#include <cmath>
#include <map>
#include <set>

#include "numeric/indices.h"
#include "quantising/figures.h"
#include "quantising/line.h"
#include "quantising/sequenced_lengths.h"

namespace earscore {
namespace {

// In nats, chosen on the validation splits of ASAP and POP909, and on the amateurs of the everyday set.
constexpr double second_voice_cost = 1.0;  // for two values in one chord
constexpr double overlap_cost = 0.8;       // for another voice, where the pedal holds the note anyway
constexpr double broken_chord_cost = 2.5;  // for another voice that only holds a note of a broken chord
constexpr double held_rest_cost = 1;       // for a rest through which the key stays down
constexpr double rest_cost = 1.3;          // for an end at which nothing begins
constexpr double early_lift_cost = 1.5;    // more, for a beat or less after a long note: the hand is on its way
constexpr double reach_weight = 0.4;
constexpr double fussy_rest_cost = 3;       // for a tiny rest, or one after an ornament
constexpr double cut_trill_cost = 10;       // for each beat by which a trill would outlast its value
constexpr double least_considered = 0.005;  // belief in a value
constexpr double least_value_belief = 1e-4;
constexpr double least_reach_belief = 1e-3;
constexpr int smallest_leap = 3;  // semitones
constexpr Seconds same_release = 0.15;
constexpr double forbidden = -1000;

class ValueChooser {
public:
    ValueChooser(const Line& line, const std::vector<Seconds>& least_ends, const std::vector<NoteRhythm>& rhythms)
        : line_(line), least_ends_(least_ends), pedal_(pedal_of(line.performance, line.note(line.notes.front()).part)) {
        for (const int note : line.with_role(Role::principal, rhythms)) {
            chords_[rhythms[note].onset].push_back(note);
            strikes_[line.note(note).pitch].insert(rhythms[note].onset);
            admit(rhythms[note].onset);
            if (!line.is_open(note, NoteField::value)) admit(rhythms[note].onset + rhythms[note].value);
        }
        beliefs_ = beliefs_by_figure(line, chords_);
    }

    void choose(std::vector<NoteRhythm>& rhythms) {
        const CanEnd can_end = [&](Fraction onset, Fraction end) {
            return chords_.contains(end) || (fits(end) && !leaves_tiny_value(onset, end));
        };
        const std::map<int, Fraction> stated = sequenced_ends(line_, rhythms, can_end);
        for (const auto& [onset, chord] : chords_) {
            std::vector<int> notes;  // whose ends are left to the network
            for (const int note : chord) {
                if (!line_.is_open(note, NoteField::value)) continue;
                const auto end = stated.find(note);
                if (end == stated.end() || !can_end(onset, end->second)) {
                    notes.push_back(note);
                    continue;
                }
                const Fraction until = std::min(end->second, restrike_of(note, onset).value_or(end->second));
                rhythms[note].value = until - onset;
                admit(until);
            }
            if (notes.empty()) continue;
            const std::vector<End> ends = possible_ends(onset, notes);
            Table scores(count(notes), count(ends));
            for (int i = 0; i < count(notes); ++i) score_ends(notes[i], onset, ends, scores[i]);
            const auto [first, second] = best_two(scores, ends);
            for (int i = 0; i < count(notes); ++i) {
                const Fraction end = ends[scores[i][first] >= scores[i][second] ? first : second].position;
                rhythms[notes[i]].value = end - onset;
                admit(end);
            }
        }
    }

private:
    struct End {
        Fraction position;
        int reach = 0;  // as in the network's head
        int value = 0;  // class
    };

    std::int64_t parts_of(std::int64_t beat) const {
        const auto found = divisions_.find(beat);
        return found == divisions_.end() ? 1 : found->second;
    }

    void admit(Fraction point) { divisions_[point.floor()] = std::lcm(parts_of(point.floor()), point.denominator()); }

    /// An end may halve what its beat already has, or divide an undivided one in the metre's own way.
    bool fits(Fraction end) const {
        const std::int64_t had = parts_of(end.floor());
        const std::int64_t needs = std::lcm(had, end.denominator());
        const bool compound = line_.grid.beat_at(end.to_double()).signature.is_compound();
        const bool natural = had == 1 ? (compound ? 6 : 4) % needs == 0 && !(compound && needs == 2) : needs == 2 * had;
        return needs == had || (natural && line_.allows(end.floor(), needs));
    }

    std::vector<End> possible_ends(Fraction onset, const std::vector<int>& notes) const {
        std::vector<End> ends;
        const auto add = [&](Fraction end, int reach) {
            if (line_.terms.latest_end && end > std::max(*line_.terms.latest_end, Fraction(onset.floor() + 1))) return;
            ends.push_back({end, reach, value_class((end - onset).to_double())});
        };
        for (auto next = chords_.upper_bound(onset); next != chords_.end() && count(ends) < farthest_reach; ++next) {
            if (next->first - onset > note_values.back()) break;
            add(next->first, count(ends) + 1);
        }
        const auto add_new = [&](Fraction end) {
            if (std::ranges::count(ends, end, &End::position) == 0 && fits(end)) add(end, 0);
        };
        Beliefs strongest{};
        for (const int note : notes)
            std::ranges::transform(strongest, beliefs_.at(note), strongest.begin(), std::ranges::max);
        for (int value = 0; value < count(note_values); ++value) {
            if (strongest.at(value) > least_considered) add_new(onset + note_values.at(value));
        }
        add_new(onset.floor() + 1);
        return ends;
    }

    /// Whether the note, or the rest after it, would be shorter than a sixteenth.
    bool leaves_tiny_value(Fraction onset, Fraction end) const {
        const auto next = chords_.upper_bound(end);
        const Fraction shorter = next == chords_.end() ? end - onset : std::min(end - onset, next->first - end);
        return shorter * line_.grid.beat_at(end.to_double()).signature.beat_length() < Fraction(1, 4);
    }

    std::optional<Fraction> restrike_of(int note, Fraction onset) const {
        const std::set<Fraction>& strikes = strikes_.at(line_.note(note).pitch);
        const auto next = strikes.upper_bound(onset);
        return next == strikes.end() ? std::nullopt : std::optional(*next);
    }

    bool is_pedalled(int note) const {
        const Seconds released = line_.note(note).offset;
        const auto span = std::ranges::upper_bound(pedal_, released, {}, &Pedal::up);
        return span != pedal_.end() && span->down < released;
    }

    /// Whether the note stands alone, and so does the next, a leap higher and held as long.
    bool leaps_on(int note, Fraction onset) const {
        const auto next = chords_.upper_bound(onset);
        if (next == chords_.end() || next->second.size() > 1 || chords_.at(onset).size() > 1) return false;
        const Note& own = line_.note(note);
        const Note& other = line_.note(next->second.front());
        return other.pitch - own.pitch >= smallest_leap && next->first - onset <= 1 &&
               (is_pedalled(note) || other.offset > own.offset - same_release);
    }

    void score_ends(int note, Fraction onset, const std::vector<End>& ends, std::span<float> scores) const {
        const std::optional<Fraction> restrike = restrike_of(note, onset);
        const auto next = chords_.upper_bound(onset);
        const double released = line_.grid.position_at(line_.note(note).offset);
        const double least_end = least_ends_[note] > 0 ? line_.grid.position_at(least_ends_[note]) : onset.to_double();
        const bool is_in_broken_chord = leaps_on(note, onset);
        const bool is_held_anyway = is_pedalled(note);
        const Beliefs& beliefs = beliefs_.at(note);
        for (int i = 0; i < count(ends); ++i) {
            const End& end = ends[i];
            double score = std::log(beliefs[end.value] + least_value_belief) +
                           reach_weight * std::log(beliefs[note_heads::value.size + end.reach] + least_reach_belief);
            if (end.reach == 0)
                score -= least_ends_[note] > 0 || leaves_tiny_value(onset, end.position) ? fussy_rest_cost : rest_cost;
            if (next != chords_.end() && end.position > next->first && is_held_anyway) score -= overlap_cost;
            if (is_in_broken_chord && end.position > next->first) score -= broken_chord_cost;
            const bool leaves_a_gap = end.reach == 0 && next != chords_.end() && end.position < next->first;
            if (leaves_a_gap && end.position - onset >= 1 && next->first - end.position <= 1) score -= early_lift_cost;
            if (leaves_a_gap)
                score -= held_rest_cost *
                         std::clamp((released - end.position.to_double()) / (next->first - end.position).to_double(),
                                    0.0, 1.0);
            score -= cut_trill_cost * std::max(0.0, least_end - end.position.to_double());
            scores[i] = static_cast<float>(restrike && end.position > *restrike ? forbidden : score);
        }
    }

    /// The one or two ends that serve a chord best. Two must lie in different beats, or on one division of theirs.
    std::pair<int, int> best_two(const Table& scores, const std::vector<End>& ends) const {
        std::set<int> choices;
        std::vector<double> sums(scores.width());
        for (int note = 0; note < scores.rows(); ++note) {
            choices.insert(argmax(scores[note]));
            std::ranges::transform(sums, scores[note], sums.begin(), std::plus{});
        }
        std::pair best{argmax(sums), argmax(sums)};
        double best_total = sums[best.first];
        choices.insert(best.first);
        for (const int first : choices) {
            for (const int second : choices) {
                double total = -second_voice_cost;
                for (int note = 0; note < scores.rows(); ++note)
                    total += std::max(scores[note][first], scores[note][second]);
                const Fraction a = ends[first].position;
                const Fraction b = ends[second].position;
                const bool agree =
                    a.floor() != b.floor() ||
                    line_.allows(a.floor(), std::lcm(parts_of(a.floor()), std::lcm(a.denominator(), b.denominator())));
                if (agree && total > best_total)
                    std::tie(best_total, best) = std::pair(total, std::pair(first, second));
            }
        }
        return best;
    }

    const Line& line_;
    const std::vector<Seconds>& least_ends_;
    std::vector<Pedal> pedal_;
    std::map<Fraction, std::vector<int>> chords_;
    std::map<int, Beliefs> beliefs_;                  // by note
    std::map<int, std::set<Fraction>> strikes_;       // by pitch
    std::map<std::int64_t, std::int64_t> divisions_;  // by beat
};

}  // namespace

void choose_values(const Line& line, const std::vector<Seconds>& least_ends, std::vector<NoteRhythm>& rhythms) {
    ValueChooser(line, least_ends, rhythms).choose(rhythms);
}

}  // namespace earscore
