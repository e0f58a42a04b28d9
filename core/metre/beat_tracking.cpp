#include "metre/beat_tracking.h"

#include <cmath>
#include <functional>
#include <utility>

#include "earscore/error.h"
#include "inference/beat_features.h"
#include "inference/returning_passages.h"
#include "inference/sequence_run.h"
#include "metre/beat_search.h"
#include "metre/doubt.h"
#include "metre/metre_votes.h"
#include "metre/metrical_level.h"
#include "numeric/indices.h"
#include "numeric/quantile.h"

namespace earscore {
namespace {

constexpr double hint_reach = 0.3;  // how far a piece may be from its hinted tempo, as a log ratio

// Deviations from the usual beat length are log ratios. Chosen on the validation set.
constexpr double typical_quantile = 0.4;
constexpr double loosest_pulse = 0.035;
constexpr double least_pulse_deviation = 0.025;
constexpr double pulse_leeway = 3;  // times the typical deviation

// Unmarked taps are downbeats if they are further apart than all of these. With a hinted tempo the last is not needed.
constexpr double fewest_beats_between_bar_taps = 1.6;
constexpr double least_bar_share_between_taps = 0.7;
constexpr Seconds slowest_beat_taps = 1.1;

constexpr Seconds first_beat_slack = 0.06;  // a beat so little before the music starts is its first

std::vector<TimeSignature> signatures_of(const std::vector<Chord>& chords, const Table& heads, const Hints& hints) {
    if (hints.time_signature) return std::vector(chords.size(), *hints.time_signature);
    Table votes(0, vote_heads::signature.end());
    for (int chord = 0; chord < heads.rows(); ++chord) votes.append(heads[chord].subspan(beat_heads::bar_place.first));
    const int least_beats = hints.pickup ? static_cast<int>(hints.pickup->floor()) + 1 : 0;
    if (least_beats > known_signatures.back().beats()) throw Error("so long a pickup needs a time signature");
    return choose_signatures(votes, chord_lengths(chords), least_beats);
}

Seconds median_gap(const std::vector<Tap>& taps) {
    std::vector<Seconds> gaps;
    for (int i = 1; i < count(taps); ++i) gaps.push_back(taps[i].time - taps[i - 1].time);
    return median(gaps);
}

/// Taps that are not marked are taken for downbeats if they are much too slow to be beats.
void settle_taps(Hints& hints, Seconds likely_period, int likely_beats) {
    const Seconds gap = median_gap(hints.taps);
    const double beats = gap / (hints.tempo ? 60 / *hints.tempo : likely_period);
    if (std::ranges::none_of(hints.taps, &Tap::downbeat) &&
        beats > std::max(fewest_beats_between_bar_taps, least_bar_share_between_taps * likely_beats) &&
        (hints.tempo || gap > slowest_beat_taps)) {
        for (Tap& tap : hints.taps) tap.downbeat = true;
    }
    if (!std::ranges::all_of(hints.taps, &Tap::downbeat)) hints.tempo.reset();
}

/// A hinted tempo is that of most of the piece. A section that is far from it, such as a slow introduction, keeps its
/// own.
std::vector<Seconds> periods_under_hint(std::vector<Seconds> periods, Seconds hinted,
                                        const std::vector<Chord>& chords) {
    const std::vector<Seconds> lengths = chord_lengths(chords);
    const auto distance = [&](Seconds period) { return std::abs(std::log(period / hinted)); };
    double beats_in_favour = 0;
    for (int chord = 0; chord < count(chords); ++chord)
        beats_in_favour += (distance(periods[chord]) < hint_reach ? 1 : -1) * lengths[chord] / periods[chord];
    for (Seconds& period : periods) {
        if (beats_in_favour < 0 || distance(period) < hint_reach) period = hinted;
    }
    return periods;
}

/// The pulse that a first search has found, if the playing keeps to one: to a click, with a band, or just evenly.
std::optional<Pulse> find_pulse(const BeatGrid& grid, const std::vector<Chord>& chords) {
    constexpr int reach = 24;  // beats
    constexpr int span = 4;    // beats: their mean length is surer than one's
    const int spans = count(grid.beats) - span;
    if (spans < reach) return std::nullopt;
    std::vector<Seconds> lengths;
    for (int beat = 0; beat < spans; ++beat)
        lengths.push_back((grid.beats[beat + span].time - grid.beats[beat].time) / span);
    std::vector<Seconds> usual;
    std::vector<double> deviations;
    for (int beat = 0; beat < spans; ++beat) {
        usual.push_back(
            median({lengths.begin() + std::max(0, beat - reach), lengths.begin() + std::min(spans, beat + reach)}));
        deviations.push_back(std::abs(std::log(lengths[beat] / usual.back())));
    }
    const double deviation = quantile(deviations, typical_quantile);
    if (deviation > loosest_pulse) return std::nullopt;
    Pulse pulse{.deviation = least_pulse_deviation + pulse_leeway * deviation};
    for (const Chord& chord : chords)
        pulse.periods.push_back(
            usual[std::clamp(static_cast<int>(grid.position_at(chord.time)) - span / 2, 0, spans - 1)]);
    return pulse;
}

/// Beats that are neither heard nor tapped are dropped from the start; the one after the last chord from the end.
void trim(BeatGrid& grid, const std::vector<Chord>& chords, const Hints& hints) {
    auto& beats = grid.beats;
    const Seconds start =
        hints.taps.empty() ? chords.front().time : std::min(chords.front().time, hints.taps.front().time);
    const Seconds end = hints.taps.empty() ? chords.back().time : std::max(chords.back().time, hints.taps.back().time);
    const auto has_a_downbeat = [](auto from, auto to) {
        return to - from >= 2 && std::any_of(from, to, std::mem_fn(&Beat::downbeat));
    };
    const auto first = std::ranges::lower_bound(beats, start - first_beat_slack, {}, &Beat::time);
    if (has_a_downbeat(first, beats.end()) || (beats.end() - first >= 2 && beats.front().time < 0))
        beats.erase(beats.begin(), first);
    if (beats.back().time > end && has_a_downbeat(beats.begin(), beats.end() - 1)) beats.pop_back();
}

/// Gives each whole bar the signature of its own length.
void name_bars(BeatGrid& grid) {
    auto& beats = grid.beats;
    for (auto start = std::ranges::find(beats, true, &Beat::downbeat); start != beats.end();) {
        const auto end = std::ranges::find(start + 1, beats.end(), true, &Beat::downbeat);
        TimeSignature signature = start->signature;
        const auto length = static_cast<int>(end - start);
        if (end != beats.end() && signature.with_beats(length).beats() == length &&
            signature.with_beats(length).is_valid()) {
            signature = signature.with_beats(length);
        }
        for (; start != end; ++start) start->signature = signature;
    }
}

BeatGrid grid_for_one_chord(Seconds time, const Hints& hints) {
    constexpr double default_tempo = 100;
    const TimeSignature signature = hints.time_signature.value_or(TimeSignature{});
    return {{{time, true, signature},
             {time + 60 / hints.tempo.value_or(default_tempo), signature.beats() == 1, signature}}};
}

}  // namespace

std::vector<Seconds> beat_times(const BeatGrid& grid) {
    std::vector<Seconds> times;
    for (const Beat& beat : grid.beats) times.push_back(beat.time);
    return times;
}

BeatTracking find_beats(const Performance& performance, const Models& models, const Hints& given) {
    const std::vector<Chord> chords = find_chords(performance.notes);
    if (chords.size() < 2 && given.taps.empty()) return {grid_for_one_chord(chords.front().time, given)};
    Hints hints = given;
    Table features = beat_features(performance, chords);
    const auto run_network = [&](const auto& conditioning_at) {
        for (int chord = 0; chord < features.rows(); ++chord)
            set_conditioning(features, chord, chord + 1, conditioning_at(chord));
        Table rows = run_sequence(models.beats(), features);
        pool_returning_passages(performance.notes, chords, rows);
        return rows;
    };
    const std::optional<Seconds> hinted_period = hints.tempo ? std::optional(60 / *hints.tempo) : std::nullopt;
    const Table unconditioned =
        run_network([&](int) { return BeatConditioning{hinted_period, hints.time_signature, true}; });
    Table heads = unconditioned;

    BeatTracking tracking{.readings = weigh_readings(chords, heads)};
    std::vector<TimeSignature> signatures = signatures_of(chords, heads, hints);
    if (!hints.tempo || !hints.taps.empty()) {
        // Left to itself the network drifts between metrical levels, so it runs again, told which one to keep.
        std::vector<Seconds> periods = steady_periods(chords, heads);
        if (!hints.taps.empty()) {
            settle_taps(hints, median(periods), signatures[signatures.size() / 2].beats());
            if (!std::ranges::all_of(hints.taps, &Tap::downbeat)) {
                periods.assign(periods.size(), median_gap(hints.taps));
            } else if (hints.time_signature || hinted_period) {
                periods.assign(periods.size(),
                               hinted_period.value_or(median_gap(hints.taps) / signatures.front().beats()));
            }
        }
        if (!hints.taps.empty() || wavers(heads, periods)) {
            heads = run_network([&](int chord) { return BeatConditioning{periods[chord], hints.time_signature}; });
            signatures = signatures_of(chords, heads, hints);
        }
    }
    BeatTerms terms{hints, std::move(signatures)};
    if (hints.tempo) terms.periods = periods_under_hint(steady_periods(chords, heads), *hinted_period, chords);
    if (hints.tempo && hints.taps.empty() && wavers(heads, terms.periods))
        heads = run_network([&](int chord) { return BeatConditioning{terms.periods[chord], hints.time_signature}; });
    tracking.grid = search_beats(chords, heads, terms);
    if (hints.tempo && hints.taps.empty() && std::abs(std::log(tracking.grid.tempo() / *hints.tempo)) > hint_reach) {
        terms.periods.assign(chords.size(), *hinted_period);
        terms.is_strict = true;
        tracking.grid = search_beats(chords, heads, terms);
    }
    if (hints.taps.empty()) {
        terms.pulse = find_pulse(tracking.grid, chords);
        if (terms.pulse) tracking.grid = search_beats(chords, heads, terms);
    }
    trim(tracking.grid, chords, hints);

    std::vector<double> positions;
    for (const Chord& chord : chords) positions.push_back(tracking.grid.position_at(chord.time));
    if (hints.pickup || std::ranges::any_of(hints.taps, &Tap::downbeat)) {
        name_bars(tracking.grid);
    } else {
        tracking.votes = votes_by_beat(heads, beat_heads::bar_place.first, positions, count(tracking.grid.beats));
    }
    tracking.doubt_features = doubt_features(tracking.grid, chords, unconditioned, heads);
    return tracking;
}

}  // namespace earscore
