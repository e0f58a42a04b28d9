#pragma once

// What a MIDI keyboard sent while it was recorded.

#include <string>
#include <vector>

#include "earscore/performance.h"

namespace earscore {

struct KeyboardMessage {
    Seconds time = 0;  ///< from the start of the take
    int status = 0;    ///< 128 to 255, with the channel
    int first = 0;     ///< the data bytes, 0 to 127; 0 where the message has none
    int second = 0;
};

/// A Standard MIDI File of one piano, to the millisecond. It claims no tempo and is not signed as earscore's output,
/// so `transcribe` takes it for free playing.
///
/// All channels are one player: a key sent on several at once is one note, and the pedal is down while it is on any.
/// The notes of channel 10 are a rhythm box's, and are left out, unless no other channel has any. What is still held
/// ends with the last message, whatever its kind, but not within half a second of the last strike.
///
/// The messages may come in any order of time. Throws `Error` if a number is out of range.
std::string keyboard_take_as_midi(const std::vector<KeyboardMessage>& messages);

}  // namespace earscore
