#pragma once

// What was played, in seconds from the start of the input.

#include <optional>
#include <string>
#include <vector>

namespace earscore {

using Seconds = double;

/// No input may be longer, or hold more notes.
inline constexpr Seconds longest_input = 12 * 3600;
inline constexpr int most_notes = 2'000'000;

inline constexpr int lowest_piano_key = 21;
inline constexpr int piano_keys = 88;

/// Names a note for good, whatever is added or deleted round it. `complete` gives one to each note that has none.
using NoteId = int;
inline constexpr NoteId no_id = -1;

struct Note {
    Seconds onset = 0;
    Seconds offset = 0;  ///< the key's release; the pedal does not lengthen it
    int pitch = 60;      ///< MIDI number, 0 to 127
    int velocity = 64;   ///< 1 to 127
    double confidence = 1;
    int part = 0;  ///< index into the performance's parts
    NoteId id = no_id;
};

/// A span in which the sustain pedal is down.
struct Pedal {
    Seconds down = 0;
    Seconds up = 0;
    std::optional<int> part = std::nullopt;  ///< the one part that it holds; without it, it holds all
};

/// One player's instrument.
struct Part {
    int program = 0;   ///< General MIDI, from 0
    std::string name;  ///< UTF-8; if empty, the instrument's
};

/// Notes are in order of onset, then pitch. Pedal spans are in order of `down`, and those of one part do not overlap.
struct Performance {
    std::vector<Note> notes;
    std::vector<Pedal> pedal;
    std::vector<Part> parts{Part{}};
};

void sort_notes(std::vector<Note>& notes);

/// When any of these spans is down, in order and without overlaps or parts.
std::vector<Pedal> joined_pedal(std::vector<Pedal> spans);

/// The same for the spans that hold one part's notes.
std::vector<Pedal> pedal_of(const Performance& performance, int part);

/// The notes as they sound: one released under its part's pedal lasts until that rises or its key is struck again.
std::vector<Note> sustained_notes(const Performance& performance);

/// The notes struck from `from` up to `to`, and the pedal that goes with them. Times stay as they are.
Performance excerpt(const Performance& performance, Seconds from, Seconds to);

}  // namespace earscore
