#pragma once

// A MIDI file's events as a synthesiser would follow them: which keys sound, for how long, and with which sound.

#include <cstdint>
#include <vector>

#include "midi/midi_events.h"

namespace earscore {

/// Where a note comes from.
struct MidiSource {
    int track = 0;
    int channel = 0;
    int program = 0;
    bool states_program = false;  ///< if not, `program` is only the default, a piano

    auto operator<=>(const MidiSource&) const = default;
};

struct MidiNote {
    std::int64_t onset = 0;   ///< ticks
    std::int64_t offset = 0;  ///< the key's release, or the sostenuto pedal's if that holds it
    int pitch = 60;           ///< as it sounds, after any coarse tuning
    int velocity = 64;
    MidiSource source;
};

struct MidiPedal {
    std::int64_t down = 0;
    std::int64_t up = 0;
    int channel = 0;
};

struct MidiPlaying {
    std::vector<MidiNote> notes;  ///< in order of onset, without the drums
    std::vector<MidiPedal> pedal;
};

/// Where strikes of one key overlap, the first release ends the first note. A note never released ends at its
/// key's next strike, or with the file. A pedal is down from half way.
MidiPlaying play_channels(const std::vector<MidiEvent>& events);

}  // namespace earscore
