#pragma once

// The level that the filter bank's magnitudes are relative to, which makes the hearing independent of the recording's.
//
// It is the loudest so far, slowly forgotten. But a bang, a clap or applause would then leave the music after it too
// faint to hear. So the loudest pitched sound is followed too, and once a noise that was far above that dies away, the
// level falls with it. A knock that rings is pitched: it is forgotten at the first note that is far softer, unless
// sound nearly as loud has gone on for long enough to be music.

#include <array>
#include <span>

namespace earscore {

/// Amplitudes, each the loudest so far and slowly forgotten; 0 until there has been such sound.
struct MusicLevel {
    float pitched = 0;
    float lasting = 0;  ///< of pitched sound that was more than a knock
};

class LevelFollower {
public:
    /// `level` is that of the music before the first frame.
    explicit LevelFollower(float level) : level_(level), music_{level, level} {}

    /// Takes a frame's magnitudes, in bins of 6.25 Hz.
    void push(std::span<const float> magnitudes);

    float level() const { return level_; }
    MusicLevel music() const { return music_; }

private:
    void follow_pitched_sound(std::span<const float> magnitudes);
    void forget_a_knock(std::span<const float> magnitudes);

    float level_;
    MusicLevel music_;
    int loud_frames_ = 0;  // near the pitched level, since that last leapt
    bool noise_is_fading_ = false;
    std::array<float, 16> recent_{};  // the loudness of the last third of a second, newest first
};

}  // namespace earscore
