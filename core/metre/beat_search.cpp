// A beam search. A state is a time t at which a beat may fall, that beat's place p in the bar, and the length d of the
// beat before; a few different lengths are kept for each time and place. With d = t - s,
//
//   best(t, p + 1, d) = max over s and e of  best(s, p, e) - tempo_change_cost * |log(d / e)| + evidence(s, t, p)
//
// where the evidence (beat_evidence.h) scores the chords from s up to t. A beat that begins on no chord pays an
// off-chord cost, one that is drawn out until the next chord a hesitation cost, and a step to any place but the next
// `irregular_beat_bar_cost`.

#include "metre/beat_search.h"

#include <cmath>
#include <limits>

#include "earscore/error.h"
#include "inference/vocabulary.h"
#include "numeric/indices.h"

namespace earscore {
namespace {

// In nats, chosen on the validation set. Steady playing is that which has a pulse.
constexpr double tempo_change_cost = 6;  // for each unit of log ratio
constexpr double free_off_chord_cost = 1.8;
constexpr double steady_off_chord_cost = 0.8;
constexpr double irregular_beat_bar_cost = 26;
constexpr double free_hesitation_cost = 5;
constexpr double steady_hesitation_cost = 9;
constexpr double beam = 30;

constexpr double least_hesitation = 0.3;  // beats
constexpr Seconds longest_hesitation = 4;

constexpr Seconds filler_spacing = 0.05;
constexpr double filler_rounding = 0.0137;  // odd, so that no gap of whole milliseconds lies on the edge
constexpr Seconds shortest_beat_between_taps = 0.1;
constexpr double hinted_bar_firmness = 100;  // times `irregular_beat_bar_cost`, under a hinted signature

constexpr int tempo_hypotheses = 3;        // kept for each time and place in the bar
constexpr float like_tempo_ratio = 0.08F;  // log ratio within which two hypotheses are one
constexpr Seconds pruning_window = 0.2;    // paths that end further apart are not compared
constexpr double impossible = -std::numeric_limits<double>::infinity();

/// A time at which a beat may fall.
struct Candidate {
    Seconds time = 0;
    int next_chord = 0;  // the first one that a beat from here would hold
    bool on_chord = false;
    bool tapped = false;
    std::optional<bool> downbeat;  // if taps settle it
};

/// The chords' times, and fillers between and round them.
std::vector<Candidate> free_candidates(const std::vector<Chord>& chords) {
    std::vector<Candidate> candidates;
    const auto fill = [&](Seconds from, Seconds to, int next_chord) {
        const int parts = static_cast<int>((to - from) / filler_spacing + filler_rounding);
        for (int part = 1; part < parts; ++part)
            candidates.push_back({std::lerp(from, to, 1.0 * part / parts), next_chord});
    };
    for (int chord = 0; chord < count(chords); ++chord) {
        fill(chord > 0 ? chords[chord - 1].time : chords[0].time - longest_beat, chords[chord].time, chord);
        candidates.push_back({chords[chord].time, chord, true});
    }
    fill(chords.back().time, chords.back().time + longest_beat, count(chords));
    return candidates;
}

/// Each tap takes the place of the candidates near it. Between taps of beats there is no other.
std::vector<Candidate> with_taps(std::vector<Candidate> candidates, const std::vector<Chord>& chords,
                                 const std::vector<Tap>& taps) {
    constexpr Seconds slack = 0.06;
    const auto downbeats = std::ranges::count(taps, true, &Tap::downbeat);
    const bool bars_only = downbeats == count(taps);
    const auto next_tap = [&](Seconds time) { return std::ranges::lower_bound(taps, time, {}, &Tap::time); };
    const auto is_between = [&](Seconds time) { return time > taps.front().time && time < taps.back().time; };
    std::erase_if(candidates, [&](const Candidate& candidate) {
        const auto tap = next_tap(candidate.time - slack);
        return (tap != taps.end() && tap->time < candidate.time + slack) || (!bars_only && is_between(candidate.time));
    });
    for (Candidate& candidate : candidates) {
        if (is_between(candidate.time)) candidate.downbeat = false;
    }
    for (const Tap& tap : taps) {
        const auto chord = std::ranges::lower_bound(chords, tap.time - slack, {}, &Chord::time);
        candidates.push_back({tap.time, static_cast<int>(chord - chords.begin()), true, true,
                              downbeats > 0 ? std::optional(tap.downbeat) : std::nullopt});
    }
    std::ranges::sort(candidates, {}, &Candidate::time);
    return candidates;
}

/// The best way found so far to a beat at some candidate.
struct Path {
    double score = impossible;
    float log_period = 0;  // of the beat before
    int origin = -1;       // index of the path that it extends
};

struct Origin {
    int path = 0;
    int place = 0;
};

class Search {
public:
    Search(const std::vector<Chord>& chords, const Table& heads, const BeatTerms& terms)
        : chords_(chords),
          signatures_(terms.signatures),
          hints_(terms.hints),
          has_pulse_(terms.pulse.has_value()),
          off_chord_cost_(terms.pulse ? steady_off_chord_cost : free_off_chord_cost),
          evidence_(chords, heads, terms),
          candidates_(hints_.taps.empty() ? free_candidates(chords)
                                          : with_taps(free_candidates(chords), chords, hints_.taps)),
          places_(std::ranges::max(signatures_, {}, &TimeSignature::beats).beats()),
          paths_(candidates_.size() * places_ * tempo_hypotheses),
          earliest_(hints_.taps.empty() ? chords.front().time - 2 * evidence_.period_range(0).second : impossible) {}

    BeatGrid run() {
        int best = -1;
        const Seconds last_tap = hints_.taps.empty() ? impossible : hints_.taps.back().time;
        const Seconds first_tap = hints_.taps.empty() ? -impossible : hints_.taps.front().time;
        for (int from = 0; from < count(candidates_); ++from) {
            const Candidate& candidate = candidates_[from];
            if (candidate.next_chord == 0 && candidate.time <= first_tap && candidate.time >= earliest_) begin_at(from);
            if (candidate.next_chord < count(signatures_) || candidate.time < last_tap) {
                extend_from(from);
                continue;
            }
            for (int path = slot(from, 0); path < slot(from + 1, 0); ++path) {
                if (paths_[path].origin >= 0 && (best < 0 || paths_[path].score > paths_[best].score)) best = path;
            }
        }
        if (best < 0) throw Error("the tapped beats do not fit the other hints");
        return trace_back(best);
    }

private:
    int slot(int candidate, int place) const { return (candidate * places_ + place) * tempo_hypotheses; }
    int chord_at(int candidate) const { return std::min(candidates_[candidate].next_chord, count(signatures_) - 1); }
    TimeSignature signature_at(int candidate) const { return signatures_[chord_at(candidate)]; }

    bool may_take(int candidate, int place) const {
        return candidates_[candidate].downbeat.value_or(place == 0) == (place == 0);
    }

    void begin_at(int candidate) {
        for (int place = 0; place < signature_at(candidate).beats(); ++place) {
            if (may_take(candidate, place)) offer(slot(candidate, place), {0, 0, -1});
        }
    }

    /// Keeps a path if it beats the one of like tempo, or else the worst.
    void offer(int first, const Path& path) {
        const auto held = std::span(paths_).subspan(first).first<tempo_hypotheses>();
        if (path.score <= std::ranges::min(held, {}, &Path::score).score) return;
        auto replaced = std::ranges::find_if(
            held, [&](const Path& other) { return std::abs(other.log_period - path.log_period) < like_tempo_ratio; });
        if (replaced == held.end()) replaced = std::ranges::min_element(held, {}, &Path::score);
        if (path.score > replaced->score) *replaced = path;
    }

    void extend_from(int from) {
        const auto here = std::span(paths_).subspan(slot(from, 0), std::size_t{tempo_hypotheses} * places_);
        const double best = std::ranges::max(here, {}, &Path::score).score;
        if (best == impossible || is_pruned(from, best)) return;
        const int chord = chord_at(from);
        const auto [shortest, longest] = evidence_.period_range(chord);
        const auto earlier = evidence_.period_range(std::max(chord - 1, 0));
        gather_origins(from, best - beam);
        bool extended = false;
        for (int to = from + 1; to < count(candidates_); ++to) {
            const Seconds period = candidates_[to].time - candidates_[from].time;
            const bool tapped = candidates_[to].tapped;
            const bool between_taps = candidates_[from].downbeat == false || candidates_[from].tapped;
            if (period > std::max(longest, earlier.second) && extended && !(between_taps && period < longest_beat))
                break;
            if (period >= (between_taps ? shortest_beat_between_taps : std::min(shortest, earlier.first)) || tapped) {
                extend(from, to);
                extended = true;
            }
            if (tapped) break;
        }
        if (hints_.taps.empty() && candidates_[from].next_chord > 0) hesitate_after(from, best - beam / 2);
    }

    /// A beat that is played in tempo, and then drawn out until the next chord. The tempo after it is that before it.
    void hesitate_after(int from, double worst) {
        constexpr double last_phase = 0.9;
        const double hesitation_cost = has_pulse_ ? steady_hesitation_cost : free_hesitation_cost;
        const Candidate& start = candidates_[from];
        const int beats = signature_at(from).beats();
        for (int place = 0; place < places_; ++place) {
            const auto held = std::span(paths_).subspan(slot(from, place), tempo_hypotheses);
            const auto before = std::ranges::max_element(held, {}, &Path::score);
            if (before->score < worst || before->origin < 0) continue;
            const Seconds period = std::exp(before->log_period);
            const auto next = std::ranges::lower_bound(chords_, start.time + last_phase * period, {}, &Chord::time);
            if (next == chords_.end()) continue;
            const Seconds delay = next->time - start.time - period;
            if (delay < least_hesitation * period || delay > longest_hesitation) continue;
            const BeatSpan beat{start.time, start.time + period, start.next_chord,
                                static_cast<int>(next - chords_.begin())};
            const double score = before->score + timing_score(start, beat) - hesitation_cost +
                                 evidence_.place_score(beat, std::min(place, beats - 1));
            const auto to =
                std::ranges::lower_bound(candidates_, next->time, {}, &Candidate::time) - candidates_.begin();
            step_on({score, before->log_period, slot(from, place) + static_cast<int>(before - held.begin())},
                    static_cast<int>(to), place, beats);
        }
    }

    double timing_score(const Candidate& start, const BeatSpan& beat) const {
        return evidence_.timing_score(beat) + evidence_.pulse_score(beat) - (start.on_chord ? 0 : off_chord_cost_);
    }

    /// Whether paths that have heard the same chords are so far ahead that this candidate is not worth the work.
    bool is_pruned(int candidate, double score) {
        const Candidate& here = candidates_[candidate];
        if (!hints_.taps.empty() || hints_.pickup) return false;
        if (here.next_chord != leader_.next_chord || here.time > leader_.time + pruning_window ||
            score > leading_score_) {
            leader_ = here;
            leading_score_ = score;
        }
        return score < leading_score_ - beam / 2;
    }

    /// The paths at a candidate that are worth extending, by their place in the bar.
    void gather_origins(int from, double worst) {
        const bool keeps_all = !hints_.taps.empty() || (hints_.pickup && candidates_[from].next_chord == 0);
        origins_.clear();
        for (int place = 0; place < places_; ++place) {
            for (int origin = slot(from, place); origin < slot(from, place + 1); ++origin) {
                if (keeps_all || paths_[origin].score >= worst) origins_.push_back({origin, place});
            }
        }
    }

    void extend(int from, int to) {
        const Candidate& start = candidates_[from];
        const Candidate& end = candidates_[to];
        const BeatSpan beat{start.time, end.time, start.next_chord, end.next_chord};
        const auto log_period = static_cast<float>(beat.log_length);
        const double timing = timing_score(start, beat);
        const int beats = signature_at(from).beats();
        const bool opens = hints_.pickup && beat.first == 0 && beat.last > 0;
        for (auto next = origins_.begin(); next != origins_.end();) {
            const int place = next->place;
            Path path{.log_period = log_period};
            for (; next != origins_.end() && next->place == place; ++next) {
                const int origin = next->path;
                const Path& before = paths_[origin];
                const double change = before.origin < 0 ? 0 : std::abs(log_period - before.log_period);
                if (const double score = before.score - tempo_change_cost * change; score > path.score)
                    path = {score, log_period, origin};
            }
            if (path.origin < 0 || (opens && place != modulo(-static_cast<int>(hints_.pickup->ceil()), beats)))
                continue;
            path.score += timing + evidence_.place_score(beat, std::min(place, beats - 1));
            step_on(path, to, place, beats);
        }
    }

    void step_on(Path path, int to, int place, int beats) {
        const int next = place + 1 < beats ? place + 1 : 0;
        if (may_take(to, next)) offer(slot(to, next), path);
        // A hinted signature gives way only to tapped downbeats that contradict it.
        if (hints_.time_signature && !candidates_[to].downbeat) return;
        path.score -= hints_.time_signature ? hinted_bar_firmness * irregular_beat_bar_cost : irregular_beat_bar_cost;
        const int irregular = next == 0 ? place : 0;
        if (irregular != next && may_take(to, irregular)) offer(slot(to, irregular), path);
    }

    BeatGrid trace_back(int last) const {
        BeatGrid grid;
        for (int path = last; path >= 0; path = paths_[path].origin) {
            const int candidate = path / tempo_hypotheses / places_;
            grid.beats.push_back(
                {candidates_[candidate].time, path / tempo_hypotheses % places_ == 0, signature_at(candidate)});
        }
        std::ranges::reverse(grid.beats);
        return grid;
    }

    const std::vector<Chord>& chords_;
    const std::vector<TimeSignature>& signatures_;
    const Hints& hints_;
    bool has_pulse_;
    double off_chord_cost_;
    BeatEvidence evidence_;
    std::vector<Candidate> candidates_;
    int places_;
    std::vector<Path> paths_;
    std::vector<Origin> origins_;
    Seconds earliest_;  // a path that began before this would only open with silent beats
    Candidate leader_{.next_chord = -1};
    double leading_score_ = impossible;
};

}  // namespace

BeatGrid search_beats(const std::vector<Chord>& chords, const Table& heads, const BeatTerms& terms) {
    return Search(chords, heads, terms).run();
}

}  // namespace earscore
