#pragma once

// The beat network's output, arranged so that a proposed beat can be scored quickly.

#include <array>
#include <cmath>
#include <utility>
#include <vector>

#include "earscore/hints.h"
#include "inference/vocabulary.h"
#include "model/chords.h"
#include "numeric/table.h"

namespace earscore {

/// A proposed beat: from one time to another, holding the chords from `first` up to `last`.
struct BeatSpan {
    Seconds start = 0;
    Seconds end = 0;
    int first = 0;
    int last = 0;
    double log_length = std::log(static_cast<float>(end - start));
};

/// A tempo that the playing keeps to closely.
struct Pulse {
    std::vector<Seconds> periods;  ///< one for each chord
    double deviation = 0;          ///< of a beat's length from it, as a logarithm
};

/// What the beats must keep to.
struct BeatTerms {
    const Hints& hints;                     ///< its taps, pickup and time signature; not its tempo
    std::vector<TimeSignature> signatures;  ///< one for each chord
    std::vector<Seconds> periods;           ///< likewise, if a tempo is hinted: rubato may stray a third from each
    bool is_strict = false;                 ///< no beat may stray further
    std::optional<Pulse> pulse;
};

class BeatEvidence {
public:
    BeatEvidence(const std::vector<Chord>& chords, const Table& heads, const BeatTerms& terms);

    /// For the chords' phases and the beat's length.
    double timing_score(const BeatSpan& beat) const;
    /// For keeping to the pulse, if there is one.
    double pulse_score(const BeatSpan& beat) const;
    /// For the beat's place in the bar.
    double place_score(const BeatSpan& beat, int place) const {
        const int own = std::min(place, places - 1);
        return places_before_[beat.last][own] - places_before_[beat.first][own];
    }
    /// The shortest and longest beat worth trying near a chord.
    std::pair<Seconds, Seconds> period_range(int chord) const { return ranges_[chord]; }

private:
    static constexpr int places = 7;

    const std::optional<Pulse>& pulse_;
    std::vector<double> log_pulse_;  // of its period at each chord
    std::vector<Seconds> times_;
    std::vector<float> weights_;
    Table phases_, periods_;                                        // log-probabilities
    std::vector<float> best_periods_;                               // of each row of those
    std::vector<std::array<double, places>> places_before_;         // the scores of all earlier chords, summed
    std::vector<std::array<double, period_count>> periods_before_;  // likewise
    std::vector<std::pair<Seconds, Seconds>> ranges_;
};

}  // namespace earscore
