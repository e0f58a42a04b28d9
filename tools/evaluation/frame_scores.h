#pragma once

#include "evaluation/matching.h"
#include "frames/pitch_frames.h"

namespace earscore {

/// The pitches that sound at each moment.
class PitchTrack {
public:
    /// A unison counts once.
    explicit PitchTrack(std::span<const TunedNote> notes);
    /// Each moment takes the nearest frame, as in mir_eval; before the first and after the last there is silence.
    explicit PitchTrack(std::span<const PitchFrame> frames);
    /// The keys whose probability is over a half, in rows of 88 that are `roll_step` apart.
    explicit PitchTrack(const Table& probabilities);

    /// Rising MIDI numbers.
    std::span<const double> at(Seconds time) const;
    /// From then on nothing sounds.
    Seconds end() const { return changes_.empty() ? 0 : changes_.back().time; }

private:
    std::vector<PitchFrame> changes_;  ///< each holds from just after its time
};

/// Every `roll_step`, until both have ended.
FrameScores score_tracks(const PitchTrack& truth, const PitchTrack& estimate);
/// At the times of the true frames.
FrameScores score_tracks(std::span<const PitchFrame> truth, const PitchTrack& estimate);

/// The area under the precision-recall curve over all frames and keys, as scikit-learn sums it. A true pitch counts
/// for the nearest key.
double average_precision(const PitchTrack& truth, const Table& probabilities);

}  // namespace earscore
