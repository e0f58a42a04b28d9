#pragma once

// What the chord model reads. Nothing in it depends on how notes are written, only on how they lie among the beats.

#include <array>
#include <vector>

#include "earscore/key.h"
#include "earscore/metre.h"

namespace earscore {

/// How much there is of each pitch class, from C.
using Profile = std::array<float, 12>;

/// One beat. A note that is struck just ahead of it counts as on it.
struct BeatSound {
    Profile held{};                  ///< the share of the beat for which a key is down
    Profile inner{};                 ///< the same, without the top line
    Profile ringing{};               ///< what the pedal adds to it
    Profile struck{};                ///< on the beat
    Profile late{};                  ///< struck in its second half, and so perhaps the next chord's
    Profile bass{};                  ///< the lowest note that sounds as it begins, by its depth
    Profile new_bass{};              ///< the lowest that is struck in it, likewise
    int lowest_sounding = no_pitch;  ///< as it begins
    int lowest_struck = no_pitch;
    int notes_on_beat = 0;
    int notes_under_top = 0;  ///< struck while a higher one sounds, or below the tune's range
    bool pedal_changes = false;

    static constexpr int no_pitch = 128;
    bool is_silent() const { return lowest_sounding == no_pitch && lowest_struck == no_pitch; }
};

/// For each beat of these bars, which follow one another.
std::vector<BeatSound> sounds_by_beat(const Performance& performance, const BeatGrid& grid,
                                      const std::vector<BarSpan>& bars);

/// Transposing the music turns the profiles, and leaves the rest as it is.
struct ChordFeatures {
    static constexpr int profile_count = 17;
    static constexpr int context_count = 12;

    std::array<Profile, profile_count> profiles{};
    std::array<float, context_count> context{};
};

/// For each of the same beats. Without `keys`, the key is not known.
std::vector<ChordFeatures> chord_features(const std::vector<BeatSound>& sounds, const BeatGrid& grid,
                                          const std::vector<BarSpan>& bars, const std::vector<KeyChange>& keys);

}  // namespace earscore
