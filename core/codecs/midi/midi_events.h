#pragma once

// The bytes of a Standard MIDI File, as the events that matter to a transcriber.

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace earscore {

inline constexpr int channels_a_port = 16;

/// The standards that a file can reset a synthesiser to.
enum class MidiStandard { general, gs, xg };

struct MidiEvent {
    /// At one tick, those before `strike` come first, in this order: they set up the notes, whatever their track.
    enum Kind { reset, drum_part, master_tuning, bank, program, strike, release, control, tempo, signature, key, end };

    std::int64_t tick = 0;
    Kind kind = end;
    int track = 0;
    int channel = 0;  ///< counted on through the ports; for a whole port's event, its first
    /// Standard, 1 for drums, semitones, bank, program, pitch, controller, microseconds a quarter, numerator, or
    /// fifths.
    int first = 0;
    int second = 0;  ///< velocity, the controller's value, denominator, or 1 for minor
};

/// A lyric event, or a text event, which is how karaoke files hold their lyrics.
struct MidiText {
    std::int64_t tick = 0;
    int track = 0;
    bool is_lyric = false;
    std::string text;  ///< UTF-8, with its spaces, and a space for a line break
};

struct MidiEvents {
    int division = 0;               ///< as in the header: ticks a quarter, or SMPTE's if the top bit is set
    std::vector<MidiEvent> events;  ///< in order of time; the last is at the file's end
    /// UTF-8, and empty for none. The one track of type 0 has the piece's name, which does not count.
    std::vector<std::string> track_names;
    std::vector<std::string> instrument_names;  ///< one for each track, likewise
    std::vector<MidiText> texts;                ///< track by track
    bool damaged = false;
};

/// The tracks of type 2 are laid one after another. Throws `Error` if the header is unusable.
MidiEvents parse_midi(std::string_view file);

}  // namespace earscore
