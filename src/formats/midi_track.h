#pragma once

// The bytes of a Standard MIDI File, for writing.

#include <cstdint>
#include <initializer_list>
#include <string>
#include <utility>
#include <vector>

#include "earscore/metre.h"

namespace earscore {

using Tick = std::int64_t;

/// Every file that earscore writes opens with this text, by which a folder's results are told from its inputs.
inline constexpr std::string_view midi_maker = "Written by earscore";

/// Messages at one tick stay in the order given.
class MidiTrack {
public:
    explicit MidiTrack(const std::string& name, bool is_first = false);

    /// The channel that a part plays on. The tenth is the drums'.
    static int channel_of(int part) { return part % 15 < 9 ? part % 15 : part % 15 + 1; }

    void message(Tick tick, std::initializer_list<int> bytes);
    void meta(Tick tick, int type, const std::string& data);
    void signature(Tick tick, TimeSignature signature);
    void tempo(Tick tick, std::int64_t microseconds_a_quarter);
    void note(Tick onset, Tick offset, int channel, const Note& note);
    void pedal(Tick down, Tick up, int channel);

    std::string bytes();

private:
    std::vector<std::pair<Tick, std::string>> events_;
};

/// Type 1. `division` is ticks a quarter.
std::string midi_file(std::vector<MidiTrack> tracks, int division);

}  // namespace earscore
