#include "rhythm/beat_tracking.h"

#include <functional>
#include <utility>

#include "earscore/error.h"
#include "music/statistics.h"
#include "rhythm/beat_features.h"
#include "rhythm/beat_search.h"
#include "rhythm/metre_votes.h"
#include "rhythm/sequence_run.h"

namespace earscore {
namespace {

constexpr double hint_reach = 0.3;  // how far a piece may be from its hinted tempo, as a log ratio
constexpr double settled = 0.85;    // the share of belief at one level that makes a second listening needless
constexpr int level_reach = 4;      // period classes: half way to the next metrical level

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
    if (std::ranges::none_of(hints.taps, &Tap::downbeat) && beats > std::max(1.6, 0.7 * likely_beats) &&
        (hints.tempo || gap > 1.1)) {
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

/// The period classes of one metrical level.
Classes level_round(int centre) {
    const int first = std::max(0, centre - level_reach);
    return {first, std::min(period_count, centre + level_reach + 1) - first};
}

/// Whether much of the network's belief lies at other levels than these.
bool wavers(const Table& heads, const std::vector<Seconds>& periods) {
    double belief = 0;
    for (int chord = 0; chord < heads.rows(); ++chord) {
        const Classes level = level_round(nearest(period_class(periods[chord])));
        for (const float share : level.of(beat_heads::period.of(heads[chord]))) belief += share;
    }
    return belief < settled * heads.rows();
}

/// Each signature at the level that the chords who believe in it are counted in.
std::vector<Reading> weigh_readings(const std::vector<Chord>& chords, const Table& heads) {
    const std::vector<Seconds> lengths = chord_lengths(chords);
    Table belief(count(known_signatures), period_count);
    float total = 0;
    for (int chord = 0; chord < count(chords); ++chord) {
        const auto weight = static_cast<float>(std::min(lengths[chord], 1.0));
        total += weight;
        for (int signature = 0; signature < belief.rows(); ++signature) {
            const float share = weight * beat_heads::signature.of(heads[chord])[signature];
            for (int i = 0; i < period_count; ++i)
                belief[signature][i] += share * beat_heads::period.of(heads[chord])[i];
        }
    }
    std::vector<Reading> readings;
    for (int signature = 0; signature < belief.rows(); ++signature) {
        for (int level = 0; level < 2; ++level) {
            const int peak = argmax(belief[signature]);
            Reading reading{known_signatures.at(signature), std::round(60 / period_of_class(peak))};
            for (float& share : level_round(peak).of(belief[signature]))
                reading.probability += std::exchange(share, 0) / total;
            readings.push_back(reading);
        }
    }
    std::ranges::stable_sort(readings, std::greater{}, &Reading::probability);
    readings.resize(5);
    return readings;
}

/// Beats whose chords the network would on the whole rather have at another phase.
std::vector<int> doubtful_beats(const Table& heads, const std::vector<double>& positions, int beats) {
    std::vector<double> support(beats);
    for (int chord = 0; chord < heads.rows(); ++chord) {
        double belief = 0;
        for (int near = -2; near <= 2; ++near) {
            belief +=
                beat_heads::phase.of(heads[chord])[modulo(nearest(positions[chord] * phase_count) + near, phase_count)];
        }
        support[std::clamp(static_cast<int>(positions[chord]), 0, beats - 1)] += belief - 0.4;
    }
    std::vector<int> doubtful;
    for (int beat = 0; beat < beats; ++beat) {
        if (support[beat] < 0) doubtful.push_back(beat);
    }
    return doubtful;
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
    const auto first = std::ranges::lower_bound(beats, start - 0.06, {}, &Beat::time);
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

BeatTracking find_beats(const Performance& performance, const std::vector<Chord>& chords, const Models& models,
                        const Hints& given) {
    if (chords.size() < 2 && given.taps.empty()) return {grid_for_one_chord(chords.front().time, given)};
    Hints hints = given;
    Table features = beat_features(performance, chords);
    const auto listen = [&](const auto& cue_at) {
        for (int chord = 0; chord < features.rows(); ++chord) set_cue(features, chord, chord + 1, cue_at(chord));
        return run_sequence(models.beats(), features);
    };
    const std::optional<Seconds> hinted_period = hints.tempo ? std::optional(60 / *hints.tempo) : std::nullopt;
    Table heads = listen([&](int) { return BeatCue{hinted_period, hints.time_signature, true}; });

    BeatTracking tracking{.readings = weigh_readings(chords, heads)};
    std::vector<TimeSignature> signatures = signatures_of(chords, heads, hints);
    if (!hints.tempo || !hints.taps.empty()) {
        // Left to itself the network drifts between metrical levels, so it listens again, told which one to keep.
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
            heads = listen([&](int chord) { return BeatCue{periods[chord], hints.time_signature}; });
            signatures = signatures_of(chords, heads, hints);
        }
    }
    BeatTerms terms{hints, std::move(signatures)};
    if (hints.tempo) terms.periods = periods_under_hint(steady_periods(chords, heads), *hinted_period, chords);
    if (hints.tempo && hints.taps.empty() && wavers(heads, terms.periods))
        heads = listen([&](int chord) { return BeatCue{terms.periods[chord], hints.time_signature}; });
    tracking.grid = search_beats(chords, heads, terms);
    if (hints.tempo && hints.taps.empty() && std::abs(std::log(tracking.grid.tempo() / *hints.tempo)) > hint_reach) {
        terms.periods.assign(chords.size(), *hinted_period);
        terms.is_strict = true;
        tracking.grid = search_beats(chords, heads, terms);
    }
    trim(tracking.grid, chords, hints);

    std::vector<double> positions;
    for (const Chord& chord : chords) positions.push_back(tracking.grid.position_at(chord.time));
    if (hints.pickup || std::ranges::any_of(hints.taps, &Tap::downbeat)) {
        name_bars(tracking.grid);
    } else {
        tracking.has_hinted_signature = hints.time_signature.has_value();
        tracking.votes = votes_by_beat(heads, beat_heads::bar_place.first, positions, count(tracking.grid.beats));
    }
    tracking.doubtful_beats = doubtful_beats(heads, positions, count(tracking.grid.beats));
    return tracking;
}

}  // namespace earscore
