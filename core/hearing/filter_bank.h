#pragma once

// The hearing network's input: a log-frequency filter bank, made as the samples arrive.

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "earscore/hearing.h"
#include "hearing/level.h"
#include "hearing/tuning.h"
#include "numeric/table.h"

namespace earscore {

inline constexpr int samples_per_frame = 320;

/// Frame n is centred on sample n * samples_per_frame.
constexpr Seconds frame_time(double frame) { return frame * samples_per_frame / hearing_rate; }
constexpr double frame_at(Seconds time) { return time * hearing_rate / samples_per_frame; }

/// A row a frame: 100 semitones from MIDI 20, each with 12 channels (two window lengths, three bins a semitone,
/// log magnitude and its change since the frame before).
struct Spectrogram {
    static constexpr int semitones = 100;
    static constexpr int channels = 12;

    Table features{0, semitones* channels};
    /// For each frame, the amplitude that its magnitudes are relative to, and that of the music alone: see level.h.
    std::vector<float> levels;
    std::vector<MusicLevel> music_levels;

    using Bands = std::array<float, std::size_t{3} * semitones>;
    /// A frame's log magnitudes from the long window, from the lowest band up.
    Bands spectrum(int frame) const { return bands_from(frame, 6); }
    /// How much those from the short window have risen since the frame before.
    Bands rise(int frame) const { return bands_from(frame, 3); }
    Bands bands_from(int frame, int first_channel) const;
};

class FilterBank {
public:
    /// `level` is the loudest amplitude heard before the first sample.
    explicit FilterBank(float level = 0);

    /// Appends the frames that these samples complete.
    void push(std::span<const float> samples, Spectrogram& out);
    /// Appends the frames that reach past the end.
    void finish(Spectrogram& out);

    /// Cents above A = 440 Hz.
    double tuning() const { return tuning_.cents(); }

private:
    struct Filter {
        int first_bin = 0;
        std::vector<float> weights;
    };
    struct Resolution {
        explicit Resolution(int size);
        void analyse(std::span<const float> samples);

        std::vector<float> window, windowed, magnitudes, bands, earlier_bands;
        std::vector<Filter> filters;
    };

    void add_frame(std::span<const float> samples, Spectrogram& out);

    std::vector<Resolution> resolutions_;
    std::vector<float> pending_;
    LevelFollower level_;
    TuningMeter tuning_;
};

}  // namespace earscore
