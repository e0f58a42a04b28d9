#pragma once

// The bytes of a Standard MIDI File, as the events that matter to a transcriber.

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace earscore {

struct MidiEvent {
    enum Kind { strike, release, pedal, program, tempo, signature, key, end };

    std::int64_t tick = 0;
    Kind kind = end;
    int track = 0;
    int channel = 0;
    int first = 0;   ///< pitch, program, microseconds a quarter, numerator, or fifths
    int second = 0;  ///< velocity, pedal depth, denominator, or 1 for minor
};

struct MidiEvents {
    int division = 0;               ///< as in the header: ticks a quarter, or SMPTE's if the top bit is set
    std::vector<MidiEvent> events;  ///< in order of time, without the drums; the last is an `end`
    std::vector<std::string> track_names;
    bool damaged = false;
};

/// The tracks of type 2 are laid one after another. Throws `Error` if the header is unusable.
MidiEvents parse_midi(std::string_view file);

}  // namespace earscore
