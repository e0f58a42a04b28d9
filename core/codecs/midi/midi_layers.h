#pragma once

#include <functional>
#include <vector>

#include "midi/midi_channels.h"

namespace earscore {

/// A keyboard with two sounds layered, such as piano and strings, sends each note on two channels. This takes the
/// copies out. Players who double each other in unison keep their notes. `division` is the file's, and `time_at`
/// gives a tick's time in seconds.
void remove_layers(std::vector<MidiNote>& notes, int division, const std::function<double(std::int64_t)>& time_at);

}  // namespace earscore
