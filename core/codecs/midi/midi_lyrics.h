#pragma once

#include <functional>

#include "earscore/timeline.h"
#include "midi/midi_events.h"

namespace earscore {

/// Those of the track that has the most: lyric events, or in a karaoke file text events.
std::vector<Syllable> lyrics_of(const std::vector<MidiText>& texts,
                                const std::function<Seconds(std::int64_t tick)>& time_at);

}  // namespace earscore
