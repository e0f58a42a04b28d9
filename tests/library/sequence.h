#pragma once

// MIDI files for the tests, as a sequencer would write them.

#include <string>
#include <vector>

#include "earscore/transcribe.h"

namespace earscore {

inline constexpr int quarter = 480;  // ticks

class SequenceTrack {
public:
    SequenceTrack& send(int tick, const std::vector<int>& bytes);
    SequenceTrack& meta(int tick, int type, const std::string& data);
    /// `data` is without its first and last byte.
    SequenceTrack& exclusive(int tick, std::vector<int> data);
    SequenceTrack& name(const std::string& text) { return meta(0, 0x03, text); }
    SequenceTrack& signature(int tick, TimeSignature signature);
    SequenceTrack& program(int tick, int channel, int number) { return send(tick, {0xC0 + channel, number}); }
    SequenceTrack& control(int tick, int channel, int number, int value) {
        return send(tick, {0xB0 + channel, number, value});
    }
    SequenceTrack& note(int tick, int length, int pitch, int channel = 0);
    /// Eight quarters, up a major scale.
    SequenceTrack& scale(int tick, int channel, int tonic = 60);

    std::string bytes() const;

private:
    std::vector<std::pair<int, std::string>> events_;
};

std::string sequence(const std::vector<SequenceTrack>& tracks, int type = 1);

/// Of a file with these bytes.
Transcription transcribed(const std::string& bytes, const TranscribeOptions& options = {});

}  // namespace earscore
