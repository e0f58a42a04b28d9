#pragma once

#include <map>
#include <vector>

#include "earscore/performance.h"
#include "midi/midi_channels.h"

namespace earscore {

/// Tells a MIDI file's players apart: by track, channel and instrument. But all pianos are one, as are all organs and
/// so on, since files give each hand its own track.
class Roster {
public:
    Roster(const MidiEvents& midi, const std::vector<MidiNote>& notes);

    /// In the order of the tracks; none if there are no notes.
    const std::vector<Part>& parts() const { return parts_; }
    int part_of(const MidiNote& note) const { return indices_.at(note.source); }
    /// The parts that a channel's pedal holds. If the channel has no notes, it is taken for the piano's.
    std::vector<int> parts_on(int channel) const;

private:
    void name_parts(const MidiEvents& midi);

    std::map<MidiSource, int> indices_;
    std::vector<Part> parts_;
};

}  // namespace earscore
