#pragma once

#include <optional>
#include <string_view>

#include "earscore/transcription.h"
#include "model/unfolded_score.h"

namespace earscore {

struct MidiContents {
    Performance performance;  ///< without drums or layers; all pianos make one part
    /// What the file's tempo map and time signatures claim, true or not. None if it has neither, or counts SMPTE
    /// frames.
    std::optional<BeatGrid> grid;
    bool states_time_signature = false;
    bool states_pickup = false;   ///< by a short first bar; `grid` then has the next bar's signature there
    std::vector<KeyChange> keys;  ///< likewise
    std::vector<Hand> hands;      ///< if the tracks are named for them, as earscore's are
    std::vector<Syllable> lyrics;
    bool damaged = false;  ///< a track broke off; the notes before that are here
};

/// Whether a file that starts with these bytes is a Standard MIDI File, plain or in a RIFF wrapper.
bool is_midi(std::string_view start);

/// Reads types 0, 1 and 2 (whose tracks play one after another). Throws `Error` if the header is unusable.
MidiContents read_midi(std::string_view bytes);

/// The same file as a score: its ticks are the places, and its bars are counted from 1, or 0 for a pickup.
UnfoldedScore read_midi_score(std::string_view bytes);

}  // namespace earscore
