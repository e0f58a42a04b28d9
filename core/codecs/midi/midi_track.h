#pragma once

// The bytes of a Standard MIDI File, for writing.

#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "earscore/metre.h"

namespace earscore {

using Tick = std::int64_t;

/// Every file that earscore writes opens with this text, by which a folder's results are told from its inputs.
inline constexpr std::string_view midi_maker = "Written by earscore";

/// Messages at one tick stay in the order given, after the notes that end there and before those that begin.
class MidiTrack {
public:
    explicit MidiTrack(const std::string& name, bool is_first = false);

    /// Gives the track a part's channel and program. A port has 15 channels besides the drums'; more parts get more.
    void play_part(const std::vector<Part>& parts, int part);

    /// On the part's channel. `status` has none.
    void message(Tick tick, int status, std::initializer_list<int> data);
    void meta(Tick tick, int type, const std::string& data);
    void signature(Tick tick, TimeSignature signature);
    void tempo(Tick tick, std::int64_t microseconds_a_quarter);
    void note(Tick onset, Tick offset, const Note& note);
    void pedal(Tick down, Tick up);

    /// Type 1. The tracks count `divisions.front()` ticks a quarter; the file has the first of `divisions` with
    /// which other programs will open it.
    friend std::string midi_file(std::vector<MidiTrack> tracks, std::span<const int> divisions);

private:
    struct Key {
        Tick onset = 0;
        Tick offset = 0;
        int pitch = 0;
        int velocity = 0;
    };

    Tick end() const;
    void rescale(int from, int to);
    void make_way_for(const MidiTrack& other_hand);
    std::string bytes() const;

    int part_ = -1;
    int channel_ = 0;
    std::vector<std::pair<Tick, std::string>> events_;
    std::vector<Key> keys_;
};

std::string midi_file(std::vector<MidiTrack> tracks, std::span<const int> divisions);

}  // namespace earscore
