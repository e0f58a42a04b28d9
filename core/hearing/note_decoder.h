#pragma once

// From the hearing network's probabilities to notes and pedal, frame by frame.

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "earscore/hearing.h"
#include "hearing/activations.h"
#include "hearing/level.h"

namespace earscore {

class NoteDecoder {
public:
    using Report = std::function<void(const Note&)>;

    /// See `HearingObserver`.
    explicit NoteDecoder(const HearingOptions& options = {}, Report struck = {}, Report ended = {});

    /// Takes the next frame's activations, and the filter bank's levels at that frame.
    void push(std::span<const float> activations, float level, MusicLevel music);
    /// For sound that is all music.
    void push(std::span<const float> activations, float level) { push(activations, level, {level, level}); }
    Performance finish();

private:
    struct HeardNote {
        Note note;
        std::optional<Seconds> release;
        float level = 0;
        float loudness = 0;  // the velocity head's output
        bool is_pre_echo = false;

        double velocity(double loud_level) const { return velocity_from_activation(loudness, level / loud_level); }
        Note with_velocity(double loud_level) const;
    };

    void follow_key(int key, std::span<const float> next);
    void follow_pedal();
    void end_note(int key, Seconds time);
    void report(const Report& observer, const HeardNote& heard) const;

    HearingOptions options_;
    Report struck_, report_end_;
    float onset_threshold_;
    std::int64_t frame_ = -1;  // of `current_`, which is judged when the frame after it arrives
    std::vector<float> previous_ = std::vector<float>(activation_width);
    std::vector<float> current_ = std::vector<float>(activation_width);
    float level_ = 0;
    MusicLevel loudest_;
    std::array<std::optional<HeardNote>, piano_keys> sounding_;
    std::vector<HeardNote> ended_;
    std::vector<Pedal> pedal_;
    bool pedal_down_ = false;
};

}  // namespace earscore
