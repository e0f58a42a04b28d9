#include "metre/beat_evidence.h"

#include <cmath>

#include "metre/metre_votes.h"
#include "numeric/indices.h"

namespace earscore {
namespace {

// Chosen on the validation set.
constexpr double period_weight = 0.35;
constexpr double place_weight = 0.5;
constexpr double phase_blur = 0.7;  // classes: how far playing strays from the written phase

constexpr double silent_beat_cost = 0.3;
constexpr float least_probability = 0.005F;
constexpr float least_period_probability = 0.001F;
constexpr float plausible_period_probability = 0.004F;
constexpr double wide_blur_weight = 0.1;  // of a second Gaussian, three times as wide as `phase_blur`

// A chord weighs (min(length, longest) / unit) ^ exponent.
constexpr Seconds longest_weighed_chord = 0.5;
constexpr Seconds unit_weight_chord = 0.2;
constexpr double chord_weight_exponent = 0.3;

// Ratios by which the beats that are tried may be shorter or longer than the pulse or the hinted period.
constexpr double pulse_shortening = 1.4;
constexpr double pulse_lengthening = 1.3;
constexpr double hinted_period_range = 1.3;

constexpr double free_rubato = 0.35;       // log ratio to the hinted period that costs nothing
constexpr double off_hint_cost = 40;       // nats for each unit of log ratio beyond that
constexpr double most_off_hint_cost = 20;  // nats
constexpr double off_pickup_cost = 10;     // nats for each step between the first chord's phase and the pickup's

constexpr int phase_steps = 2 * phase_count;

std::array<float, phase_steps + 1> phase_scores(std::span<const float> phases) {
    using Scores = std::array<float, phase_steps + 1>;
    static const auto blurs = [] {
        std::array<Scores, phase_count> weights{};
        for (int phase = 0; phase < phase_count; ++phase) {
            for (int step = 0; step <= phase_steps; ++step) {
                const double distance = std::remainder(step - 2 * phase, phase_steps) / 2 / phase_blur;
                weights.at(phase).at(step) = static_cast<float>(std::exp(-distance * distance / 2) +
                                                                wide_blur_weight * std::exp(-distance * distance / 18));
            }
        }
        return weights;
    }();
    Scores scores{};
    scores.fill(least_probability);
    for (int phase = 0; phase < phase_count; ++phase) {
        for (int step = 0; step <= phase_steps; ++step) scores[step] += phases[phase] * blurs[phase][step];
    }
    for (float& score : scores) score = std::log(score);
    return scores;
}

double interpolate(const auto& values, double at) {
    const int below = std::min(static_cast<int>(at), count(values) - 2);
    return values[below] + (at - below) * (values[below + 1] - values[below]);
}

/// The periods from the first to the last that the network gives any chance.
std::pair<Seconds, Seconds> plausible_periods(std::span<const float> periods) {
    const auto plausible = [](float probability) { return probability > plausible_period_probability; };
    const auto first = std::ranges::find_if(periods, plausible) - periods.begin();
    const auto last = periods.rend() - std::find_if(periods.rbegin(), periods.rend(), plausible);
    return {period_of_class(static_cast<double>(first) - 1), period_of_class(static_cast<double>(last))};
}

}  // namespace

BeatEvidence::BeatEvidence(const std::vector<Chord>& chords, const Table& heads, const BeatTerms& terms)
    : pulse_(terms.pulse),
      phases_(0, phase_steps + 1),
      periods_(count(chords), period_count),
      places_before_(1),
      periods_before_(1) {
    for (int chord = 0; chord < count(chords); ++chord) {
        times_.push_back(chords[chord].time);
        phases_.append(phase_scores(beat_heads::phase.of(heads[chord])));
        const auto periods = beat_heads::period.of(heads[chord]);
        std::ranges::transform(periods, periods_[chord].begin(),
                               [](float probability) { return std::log(probability + least_period_probability); });
        ranges_.push_back(plausible_periods(periods));
        if (pulse_) {
            log_pulse_.push_back(std::log(pulse_->periods[chord]));
            ranges_.back() = {pulse_->periods[chord] / pulse_shortening,
                              std::max(ranges_.back().second, pulse_->periods[chord] * pulse_lengthening)};
        }
        if (terms.periods.empty()) continue;
        const Seconds period = terms.periods[chord];
        for (int i = 0; i < period_count; ++i) {
            const double excess = std::max(0.0, std::abs(std::log(period_of_class(i) / period)) - free_rubato);
            periods_[chord][i] -= static_cast<float>(std::min(most_off_hint_cost, off_hint_cost * excess));
        }
        const Seconds shortest = period / hinted_period_range;
        const Seconds longest = period * hinted_period_range;
        ranges_.back() = {std::min(ranges_.back().first, shortest), std::max(ranges_.back().second, longest)};
        if (terms.is_strict) ranges_.back() = {shortest, longest};
    }
    periods_before_.reserve(chords.size() + 1);
    // The chords of a quick run say much the same, so each counts for less.
    for (const Seconds length : chord_lengths(chords)) {
        const double relative = std::min(length, longest_weighed_chord) / unit_weight_chord;
        weights_.push_back(static_cast<float>(std::pow(relative, chord_weight_exponent)));
    }
    for (int chord = 0; chord < count(chords); ++chord) {
        best_periods_.push_back(std::ranges::max(periods_[chord]));
        auto sums = places_before_.back();
        const int beats = terms.signatures[chord].beats();
        for (int place = 0; place < std::min(beats, places); ++place) {
            sums.at(place) += place_weight * weights_[chord] *
                              earscore::place_score(heads[chord].subspan(beat_heads::bar_place.first), beats, place);
        }
        places_before_.push_back(sums);
        auto fits = periods_before_.back();
        for (int i = 0; i < period_count; ++i) fits[i] += period_weight * weights_[chord] * periods_[chord][i];
        periods_before_.push_back(fits);
    }
    if (const Hints& hints = terms.hints; hints.pickup) {
        const double phase = (Fraction(hints.pickup->ceil()) - *hints.pickup).to_double() * phase_steps;
        for (int step = 0; step <= phase_steps; ++step)
            phases_[0][step] = static_cast<float>(-off_pickup_cost * std::abs(step - phase));
    }
}

double BeatEvidence::timing_score(const BeatSpan& beat) const {
    const double period = period_class_of_log(beat.log_length);
    if (beat.first == beat.last) {  // silent: it keeps the tempo of the chords on either side
        const auto fit = [&](int chord) {
            chord = std::clamp(chord, 0, periods_.rows() - 1);
            return interpolate(periods_[chord], period) - best_periods_[chord];
        };
        return period_weight * std::max(fit(beat.first - 1), fit(beat.first)) - silent_beat_cost;
    }
    const double steps_a_second = phase_steps / (beat.end - beat.start);
    double score = interpolate(periods_before_[beat.last], period) - interpolate(periods_before_[beat.first], period);
    for (int chord = beat.first; chord < beat.last; ++chord) {
        const double step = std::clamp<double>((times_[chord] - beat.start) * steps_a_second, 0, phase_steps);
        score += weights_[chord] * interpolate(phases_[chord], step);
    }
    return score;
}

double BeatEvidence::pulse_score(const BeatSpan& beat) const {
    if (!pulse_) return 0;
    constexpr double freedom = 4;  // degrees, of Student's distribution: even a steady player may stop or slow down
    const double distance = (beat.log_length - log_pulse_[std::min(beat.first, count(times_) - 1)]) / pulse_->deviation;
    return -(freedom + 1) / 2 * std::log(static_cast<float>(1 + distance * distance / freedom));
}

}  // namespace earscore
